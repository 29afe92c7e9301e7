// The live parts of the pages. Every page works without them.

import { offerDiceCheck } from "./dice.js";
import { keepDrafts, limitFiles } from "./drafts.js";
import { explore } from "./map.js";
import { countDown, markNewLetters, watchGame } from "./news.js";
import { assist } from "./orders.js";

keepDrafts();
limitFiles();
const orderForm = document.querySelector("form[data-check]");
const box = orderForm instanceof HTMLFormElement ? assist(orderForm) : null;
const map = document.querySelector(".map");
if (map) explore(map, box);
offerDiceCheck();
countDown();
markNewLetters();
watchGame();
document.getElementById("said")?.focus();
