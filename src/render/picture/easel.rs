//! Draws in a worker. A picture takes megabytes for a moment, which the allocator would never give back.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::{Picture, raster};
use crate::runner::{Code, Guest, Limits};

#[derive(Serialize, Deserialize)]
pub struct Easel;

impl Code for Easel {
    const KIND: &'static str = "picture";
    const LIMITS: Limits = Limits {
        memory: 512 << 20,
        processor_time: Duration::from_secs(30),
        clock_time: Duration::from_mins(3),
        output: 4 << 20,
    };

    type Compiled = ();
    type Call<'a> = Picture;
    /// A PNG in base64.
    type Answer = Result<String, String>;

    fn compile(self) {}

    fn run((): &(), picture: Picture) -> Self::Answer {
        let zoom = if matches!(picture, Picture::LargeMap(_)) { 2 } else { 1 };
        raster::png(&picture.svg(), zoom).map(|png| BASE64_STANDARD.encode(png)).map_err(|error| format!("{error:#}"))
    }
}

/// One at a time, so that a map that goes to every player is drawn once.
pub fn draw(picture: &Picture) -> Result<Vec<u8>> {
    /// The latest PNGs, by id. The runner's own memory of answers would grow to many megabytes of them.
    static RECENT: Mutex<VecDeque<(String, Vec<u8>)>> = Mutex::new(VecDeque::new());
    const MOST_KEPT: usize = 16;
    let id = picture.id();
    let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, png)) = recent.iter().find(|(known, _)| *known == id) {
        return Ok(png.clone());
    }
    let answer = Guest::new(&Easel).call_afresh(picture).map_err(|stop| anyhow!("Drawing it {stop}."))?;
    let png = BASE64_STANDARD.decode(answer.map_err(Error::msg)?)?;
    recent.truncate(MOST_KEPT - 1);
    recent.push_front((id, png.clone()));
    Ok(png)
}
