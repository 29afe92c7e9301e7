//! The words and set phrases that have each role.

use super::{Joint, Link, Role};

#[rustfmt::skip]
pub const ROLES: &[(Role, &str)] = &[
    (Role::All, "all every everything"),
    (Role::Times(1), "once"),
    (Role::Times(2), "twice twice-over twice-in-a-row twice-running"),
    (Role::Times(3), "thrice"),
    (Role::Link(Link::To), "to into onto toward towards up-to down-to on-to in-to"),
    (Role::Link(Link::At), "at in on upon inside within over"),
    (Role::Link(Link::From), "from out-of the-one-from ex setting-out-from starting-from departing-from leaving-from \
        launched-from"),
    (Role::Link(Link::With), "with using w along-with together-with plus taking bringing carrying committing spending \
        offering burning allocating investing adding paying-for throw-in throwing-in backed-by backed-with boosted-by"),
    (Role::Link(Link::For), "for in-exchange-for in-return-for"),
    (Role::Link(Link::Against), "against vs versus"),
    (Role::Link(Link::By), "by"),
    (Role::Link(Link::As), "and-make-it make-it making-it and-turn-it-into"),
    (Role::Link(Link::Via), "via through thru by-way-of passing-by passing-through"),
    (Role::Link(Link::Of), "of"),
    (Role::Link(Link::Between), "between"),
    (Role::Link(Link::About), "about regarding concerning"),
    (Role::Joint(Joint::Comma), "comma of-which of-whom"),
    (Role::Joint(Joint::And), "and as-well-as"),
    (Role::Joint(Joint::Then), "then whereupon straight-after right-after once-there once-inside following-that \
        once-that-is-done when-that-is-done after-that after-this after-those after-these afterwards followed-by \
        after-which before thereafter full-stop new-line after-doing-so after-doing-that after-doing-this \
        having-done-so having-done-that having-done-this with-that-done that-done with-that-out-of-the-way once-done \
        when-done once-this-is-done after-that-is-done once-i-have-done-that when-i-have-done-that \
        once-we-have-done-that once-that-is-sorted with-that-sorted once-that-is-out-of-the-way following-this \
        subsequently"),
    (Role::Joint(Joint::So), "so therefore"),
    (Role::Joint(Joint::But), "but though although however"),
    (Role::Joint(Joint::Or), "or or-else failing-that failing-those"),
    (Role::Joint(Joint::Because), "because cos cause since as while whilst so-that in-order-to instead-of rather-than \
        which just-in-case just-like same-as in-revenge-for as-revenge-for in-retaliation-for as-payback-for \
        in-preparation-for ready-for in-readiness-for in-response-to in-answer-to"),
    (Role::Joint(Joint::If), "if unless when whenever provided providing assuming otherwise else until till after \
        depending except as-long-as long-as so-long-as as-soon-as in-case the-moment on-condition only-if but-only \
        subject-to supposing presuming barring contingent-on contingent-upon conditional-on conditional-upon \
        dependent-on dependent-upon in-the-event in-the-case-of in-the-case-that up-to-a-limit-of up-to-a-maximum-of \
        as-needed as-required as-necessary on-the-assumption on-the-understanding on-the-proviso with-the-proviso \
        on-the-off-chance only-where only-should only-when only-after only-on-a where-possible wherever-possible \
        where-affordable insofar-as so-far-as to-the-extent all-being-well other-things-being-equal not-before \
        not-without not-until the-minute the-instant as-a-last-resort as-plan-b at-a-pinch in-which-case given-enough \
        with-enough it-depends"),
    (Role::Me, "i we"),
    (Role::Followers, "gang men boys lads guys crew thugs people forces fleet troops army organisation organization \
        family syndicate mob character planet world camp guerillas guerrillas task-force taskforce agents spies \
        henchmen mobsters ship ships boat divers team side faction empire lot"),
    (Role::Mine, "my our my-own our-own"),
    (Role::Article, "a an the some another mr mrs ms yet-another this more extra new additional further one-more \
        a-bit-of a-wee-bit-of bit-of a-spot-of a-force-of a-few a-little a-round-of one-more-round-of \
        another-round-of"),
    (Role::Will, "will shall gonna wanna want wants going try trying tries attempt attempting attempts choose chooses \
        decide decided elect opt plan plans intend intends wish proceed continue keep let-me lemme let-us lets time-to \
        have-to must it-is-time-to happy-to glad-to ready-to about-to pleased-to delighted-to honoured-to honored-to \
        proud-to keen-to seek-to seeks-to ask-to would-better roll-to time-for be-so-good-as-to be-so-kind-as-to \
        be-good-enough-to be-kind-enough-to should-be-obliged-if-you-would would-be-obliged-if-you-would \
        would-be-grateful-if-you-would would-be-grateful-if-you-could had-better i-mean-to wanting am-off-to \
        it-is-time-for go-on-to move-on-to it-is-my-great-honour-to it-is-my-honour-to might-as-well may-as-well \
        is-requested-to are-requested-to i-think-it-best-to go-ahead-with going-ahead-with it-is-my-duty-to \
        it-is-my-sad-duty-to it-gives-me-pleasure-to does-not-forget-to remember-to make-sure-to be-sure-to \
        have-elected-to have-agreed-to intention-is-to planning-to planning-on allow-me-to permit-me-to request-to \
        aim-to resolve-to all-set-to gotta gunna imma looking-to endeavour-to endeavor-to it-is-time-i \
        all-i-want-is-to all-i-will-do-is what-i-will-do-is i-request-that-you i-ask-that-you opted-to have-opted-to \
        have-chosen-to open-by begin-by start-by finish-by end-by begin-the-week-by start-the-week-by begin-the-day-by \
        start-the-day-by start-the-month-by finish-the-day-by end-the-day-by wrap-up-by open-with have-settled-on \
        it-gives-me-great-pleasure-to it-gives-me-the-greatest-pleasure-to"),
    (Role::Would, "would"),
    (Role::Like, "like love prefer rather be-happy-to be-glad-to be-pleased-to be-delighted-to be-honoured-to \
        be-honored-to"),
    (Role::Be, "am is are be"),
    (Role::Have, "have has got"),
    (Role::Light, "make making do doing launch launching start starting begin perform use play run stage mount put \
        place cast send sending issue conduct lay plant call set set-up carry-out pull-off spend submit declare wage \
        change update go-for go-with establish setup pay lodge file arrange organise organize execute undertake lead \
        spring report record log reporting recording logging mark announce announcing put-me-down put-us-down \
        sign-me-up have-me have-a-go-at take-a-shot-at take-a-crack-at start-off finish wrap-up finish-off finishing \
        kick-off end-with have-a-crack-at have-a-lash-at have-a-stab-at issuing putting placing running calling \
        planting have-another-go-at have-another-crack-at roll-for slip commit chuck stick throw enter convey prepare \
        mark-it-as mark-ours-as record-it-as log-it-as put-it-down-as put-ours-down-as setting-up install pop chalk-up \
        put-in note-down propose ordering offer lays follow-it-up-with follow-that-with follow-up-with put-up set-off \
        allocate spend-exp use-an-action-point spend-an-action-point pays makes sends launches extend \
        having-another-go-at spend-the-week spend-the-month spend-the-day spend-the-turn"),
    (Role::Courtesy, "please pls plz kindly thanks thank-you thx ta cheers also too as-well just simply first firstly \
        second secondly third thirdly fourth fifth sixth seventh next last lastly finally instead for-me for-us \
        as-usual as-always as-before as-planned of-course obviously definitely myself ourselves personally immediately \
        right-away straight-away hereby anyway for-sure first-of-all last-of-all to-start-with in-the-end at-the-end \
        to-begin-with to-kick-off to-kick-things-off to-start-off to-finish-off to-round-off to-round-things-off \
        additionally in-addition go-ahead both first-off first-up next-up for-starters to-begin last-but-not-least \
        in-the-meantime on-top-of-that while-i-am-at-it for-my-part if-you-please if-you-would if-you-does-not-mind \
        many-thanks thanks-a-lot thanks-very-much thank-you-very-much for-good-measure lol haha fingers-crossed \
        wish-me-luck after-all as-agreed as-promised as-discussed outright nothing-else anything-else something-else \
        not-much-else allocated committed assigned invested just-to-let-you-know fyi for-the-record this-one \
        sorry-not-sorry lmao ty i-fear hehe along no-action free-action that-is-me-done thats-me-done soz tbh mate \
        besides on-my-behalf on-our-behalf in-his-place in-her-place from-me from-us thanks-a-million behind-it \
        to-back-it to-the-roll for-luck at-long-last at-last with-regret sadly with-pleasure thanks-ever-so-much \
        if-you-would-be-so-kind if-you-would-be-so-good if-you-could if-it-is-no-trouble if-i-may if-that-is-ok \
        if-that-is-okay if-that-is-alright if-that-is-all-right very very-much thanks-so-much thank-you-so-much \
        i-am-sorry-to-say i-am-afraid with-your-permission to-the-last-man at-dawn goodnight o7 btw by-the-way \
        in-that-order while-you-am-at-it thanks-but-no-thanks one-last-thing here-goes-nothing be-it-known-that \
        all-the-best that-said before-all-else before-i-forget do-me-a-favour-and do-me-a-favor-and be-a-pal-and \
        be-a-dear-and be-a-sport-and let-it-be-known-that when-you-get-a-sec if-it-is-not-too-much-trouble \
        if-it-is-not-a-bother in-turn one-last-time to-wrap-up listen-here ladies-and-gentlemen \
        just-a-quick-note-to-say when-you-get-a-moment when-you-have-a-moment when-you-get-a-chance \
        when-you-get-a-minute if-it-is-all-the-same-to-you for-your-records to-be-on-the-safe-side to-be-safe \
        much-obliged nothing-personal forgive-me no-offence no-offense with-all-due-respect with-apologies \
        from-my-phone ez forthwith at-once at-the-earliest pray absolutely quick-one here-we-go ready-to-go good-to-go \
        do-the-needful-and moreover furthermore second-of-all in-closing to-top-it-off besides-that at-the-same-time \
        after-some-thought here-you-go pretty-please tia thanks-a-bunch much-appreciated as-expected over-and-out \
        nothing-more no-matter-what good-luck-all gotta-go gotta-run god-willing obvs ofc yolo with-my-compliments \
        no-need-to-wait-for-me does-not-wait-for-me does-not-wait-on-me beforehand it-would-be-great-if-you-could \
        would-be-great-if-you-could i-would-appreciate-it-if-you-could i-would-appreciate-it-if-you-would \
        i-was-wondering-if-you-could i-was-hoping-you-could if-you-would-be-kind-enough nothing-fancy do-this-first \
        first-though first-of-all-though with-thanks to-close-out-the-day to-end-the-day to-finish-the-day \
        to-round-off-the-day"),
    (Role::Opener, "oh ok okay alright right well yes yeah yep sure um hmm meh ah actually action actions order orders \
        move moves turn final only other remaining go here ps meanwhile still quickly secretly boldly gladly happily \
        reluctantly oops unfortunately officially formally really one-action correction with-that on-reflection \
        on-second-thought on-second-thoughts in-that-case standing decision choice choices plays picks simple easy \
        happy-to-report pleased-to-report glad-to-report sorry-to-report sorry-to-say sad-to-say pleased-to-say \
        happy-to-say glad-to-say one-more-thing what-i-want go-on ooh diplomacy diplomatic politics standoff phase \
        fine specialists righto yikes ouch ugh phew whoa yo yh yup nah i-regret-that i-regret-to-say \
        i-regret-to-report oh-dear before-anything-else before-the-week-begins before-the-week-starts off-we-go \
        here-goes lets-see let-me-see after-action-report last-ap apart-from-that other-than-that next-play note-that \
        i-repeat i-say-again to-repeat"),
    (Role::Now, "now today tonight this-turn this-round this-week this-time this-day this-go this-month this-morning \
        for-now for-today for-the-day for-the-turn for-the-week for-the-night for-the-round for-this-turn \
        for-this-round todays this-turns this-weeks this-rounds for-this-week for-the-rest-of-the-day all-week \
        right-now this-time-round this-time-around rn this-afternoon this-evening this-arvo on-this-occasion \
        in-this-turn in-this-round for-this-step this-step on-this-turn on-this-round on-this-step these-days \
        during-all-the-week"),
    (Role::Again, "again once-more once-again one-more-time"),
    (Role::Dated, "every-turn each-turn every-day each-day every-round each-round every-week each-week every-step"),
    (Role::Hedge, "maybe perhaps probably possibly hopefully ideally need i-think i-guess i-suppose either tentatively \
        something-like delete-as-appropriate delete-as-applicable prolly unsure undecided tbc to-be-confirmed \
        still-deciding idk dunno with-any-luck with-luck or-so or-thereabouts and-so-on etc etcetera roughly \
        approximately ish"),
    (Role::Not, "not no never cannot nobody nothing none no-one neither nor nearly almost without refuse stop avoid \
        refuse-to decline-to unable ruled-out decided-against negative-on under-no-circumstances on-no-account \
        by-no-means"),
    (Role::Past, "yesterday ago earlier previously already last-turn last-round last-week last-time last-night \
        last-game last-month last-year used-to last-campaign last-season last-quarter old-campaign \
        previous-campaign last-years-campaign the-other-day a-while-back back-then previous-game"),
    (Role::Did, "was were had did been went took made gave came saw forgot meant brought sold stood felt cost-me \
        cost-us told-me told-us"),
    (Role::Later, "tomorrow tomorrows later soon eventually someday sometime next-turn next-round next-week next-time \
        next-day next-game next-month one-day some-day in-future in-the-future the-turn-after the-round-after \
        the-week-after the-month-after at-some-point down-the-line down-the-road further-on in-due-course before-long \
        sooner-or-later one-of-these-turns late-in-the-game later-in-the-game in-the-new-year after-this-turn \
        after-this-round some-other-turn some-other-time another-turn on-a-later-turn at-a-later-date at-a-later-stage \
        on-my-next-go next-go next-time-round next-time-around in-a-while in-the-fullness-of-time as-of-next-turn \
        next-campaign next-season one-of-these-days result-to-follow orders-to-follow"),
    (Role::Might, "might may can could should ought does seems looks sounds feels goes works fails means costs gets \
        always usually often rarely seldom"),
    (Role::Asks, "what who how why where whether"),
    (Role::Reports, "say says said tell tells told think thinks thought thinking hope hopes hoping know knows knew \
        guess suppose suspect expect reckon believe heard hear wonder wondering suggest suggests suggested wrote \
        asked asks bet fear afraid promise promised swear considering i-am-afraid-to i-am-afraid-of mark-my-words \
        according-to apparently i-gather-that i-assume imagine doubt advice advise example"),
    (Role::Other, "he she they you your his their its"),
    (Role::Vague, "someone somebody anyone-else anyone anybody everyone everybody whoever whichever whatever \
        wherever something anything somewhere anywhere as-far-as as-much-as as-many-as as-many-times-as as-often-as \
        as-high-as"),
    (Role::Pronoun, "it them him her there that those these me us"),
    (Role::Retracts, "scratch-that kidding joking jk never-mind nevermind no-wait wait-no actually-no ignore-that \
        cancel-that forget-that forget-it i-mean make-that or-not not-really strike-that belay-that disregard-that \
        disregard-this ignore-this delete-that i-take-that-back i-take-it-back nvm wrong-game wrong-thread maybe-not"),
    (Role::Plain, "first-choice second-choice third-choice fourth-choice 1st-choice 2nd-choice 3rd-choice 4th-choice \
        next-to"),
    (Role::Greeting, "hi hello hey dear sorry apologies morning evening greetings gday"),
    (Role::Chat, "care done accepted luck look fun regards bye goodbye welcome congrats congratulations rip \
        condolences rest-in-peace well-played take-it-easy for-the-win saving-up getting-ready preparing-to watch-out \
        fingers-crossed-for open-to my-apologies my-regards pass-on-my drop-me-a-line send-my-regards lost-track"),
];
