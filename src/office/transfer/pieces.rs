//! An export's long lists, as serde writes and reads them without holding them.

use std::cell::RefCell;
use std::fmt;
use std::io::Read;

use anyhow::{Context, Result};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeMap, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::store::{JournalRow, KeyRecord, StoredDocument};

/// An iterator, written as an array.
pub struct Items<I>(pub RefCell<I>);
/// An iterator of pairs, written as an object.
pub struct Pairs<I>(pub RefCell<I>);

impl<T: Serialize, I: Iterator<Item = Result<T>>> Serialize for Items<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut array = serializer.serialize_seq(None)?;
        for item in &mut *self.0.borrow_mut() {
            array.serialize_element(&item.map_err(unwritten)?)?;
        }
        array.end()
    }
}

impl<T: Serialize, I: Iterator<Item = Result<(String, T)>>> Serialize for Pairs<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for pair in &mut *self.0.borrow_mut() {
            let (key, value) = pair.map_err(unwritten)?;
            object.serialize_entry(&key, &value)?;
        }
        object.end()
    }
}

fn unwritten<E: ser::Error>(error: anyhow::Error) -> E {
    E::custom(format!("{error:#}"))
}

pub enum Piece {
    Entry(JournalRow),
    Document(StoredDocument),
    Key(KeyRecord),
    Picture { id: String, picture: Value },
    File { hash: String, base64: String },
}

type Sink<'s> = &'s mut dyn FnMut(Piece) -> Result<()>;

/// Hands over each piece of an export, and passes over the rest.
pub fn read(json: impl Read, mut take: impl FnMut(Piece) -> Result<()>) -> Result<()> {
    let mut failure = None;
    // serde would keep only the error's words.
    let mut sink = |piece| take(piece).map_err(|error| anyhow::anyhow!("{}", failure.insert(error)));
    let outcome = serde_json::Deserializer::from_reader(json).deserialize_map(Export(&mut sink));
    failure.map_or_else(|| outcome.context("The file is damaged"), Err)
}

struct Export<'s>(Sink<'s>);
struct Array<'s, T>(Sink<'s>, fn(T) -> Piece);
struct Object<'s, T>(Sink<'s>, fn(String, T) -> Piece);

impl<'de> Visitor<'de> for Export<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an export")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut export: A) -> Result<(), A::Error> {
        let mut required = vec!["journal", "documents", "pictures", "keys"];
        while let Some(key) = export.next_key::<String>()? {
            required.retain(|name| *name != key);
            match &*key {
                "journal" => export.next_value_seed(Array(self.0, Piece::Entry))?,
                "documents" => export.next_value_seed(Array(self.0, Piece::Document))?,
                "keys" => export.next_value_seed(Array(self.0, Piece::Key))?,
                "pictures" => export.next_value_seed(Object(self.0, |id, picture| Piece::Picture { id, picture }))?,
                "files" => export.next_value_seed(Object(self.0, |hash, base64| Piece::File { hash, base64 }))?,
                _ => drop(export.next_value::<IgnoredAny>()?),
            }
        }
        required.first().map_or(Ok(()), |missing| Err(de::Error::missing_field(missing)))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Array<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        while let Some(item) = array.next_element()? {
            self.0(self.1(item)).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Object<'_, T> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            self.0(self.1(key, value)).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Array<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Object<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}
