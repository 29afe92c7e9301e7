//! Draws in a worker. A picture takes megabytes for a moment, which the allocator would never give back.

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

/// One at a time, so that a map that goes to every player is drawn once and then remembered by the runner.
pub fn draw(picture: &Picture) -> Result<Vec<u8>> {
    static IN_USE: Mutex<()> = Mutex::new(());
    let _turn = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    let answer = Guest::new(&Easel).call(picture).map_err(|stop| anyhow!("Drawing it {stop}."))?;
    Ok(BASE64_STANDARD.decode(answer.map_err(Error::msg)?)?)
}
