//! Pictures of every shape, and of boards that a GM's own settings or script could make.

use resvg::usvg::{Node, Options, Resolvers, Tree};

use super::font::{Bundled, Type};
use super::livery::Liveries;
use super::*;
use crate::engine::Seat;
use crate::engine::board::{Caption, Faction, Lane, Link, Place, Shape, Tie};

const SHAPES: [Shape; 3] = [Shape::Grid, Shape::Hex, Shape::Network];

fn faction(seat: &str) -> Faction {
    Faction { seat: Seat::new(seat), name: seat.into(), color: None }
}

/// Nine places, with `words` wherever words can go.
fn board(shape: Shape, words: &str) -> Board {
    let place = |index: u8| Place {
        name: format!("{words}{index}"),
        at: [f32::from(index % 3), f32::from(index / 3)],
        owner: Some(Seat::new("red")),
        lines: vec![words.into()],
        tokens: vec![Seat::new("red"), Seat::new("stranger")],
        badge: Some(words.into()),
        changed: index == 4,
        ..Place::default()
    };
    let link =
        |from: u8, to: u8| Link { from: format!("{words}{from}"), to: format!("{words}{to}"), tie: Tie::Hostile };
    Board {
        title: words.into(),
        shape,
        places: (0..9).map(place).collect(),
        links: vec![link(0, 8), link(8, 0), link(0, 1), link(2, 2), link(3, 99)],
        lanes: vec![Lane { name: words.into(), from: [0.5, -0.5], to: [0.5, 2.5] }],
        captions: vec![Caption { text: words.into(), at: [2.0, -1.0] }],
        factions: vec![Faction { name: words.into(), ..faction("red") }],
        ..Board::default()
    }
}

/// Each text as resvg lays it out, with its left and right ends as shares of the picture's width.
fn texts(svg: &str) -> Vec<(String, f32, f32)> {
    let resolvers = Resolvers { font: &Bundled, ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).unwrap();
    let (mut found, mut nodes) = (Vec::new(), tree.root().children().iter().collect::<Vec<_>>());
    while let Some(node) = nodes.pop() {
        match node {
            Node::Group(group) => nodes.extend(group.children()),
            Node::Text(text) => {
                let (ends, width) = (text.abs_bounding_box(), tree.size().width());
                let words = text.chunks().iter().map(|chunk| chunk.text()).collect();
                found.push((words, ends.left() / width, ends.right() / width));
            }
            _ => {}
        }
    }
    found
}

#[test]
fn a_long_or_hostile_name_is_drawn_whole_as_text_and_within_the_picture() {
    let hostile = "</text><image href=\"x\"/>&amp;]]>'".repeat(3);
    for shape in SHAPES {
        let texts = texts(&Picture::Map(board(shape, &hostile)).svg());
        assert!((0..9).all(|index| texts.iter().any(|(text, ..)| *text == format!("{hostile}{index}"))));
        assert!(texts.iter().all(|(_, left, right)| *left >= 0.0 && *right <= 1.0), "{shape:?}: {texts:?}");
    }
}

#[test]
fn the_key_leaves_out_a_seat_that_is_nowhere_on_the_map() {
    let board = Board { factions: ["red", "stranger", "gone"].map(faction).into(), ..board(SHAPES[0], "place") };
    let texts = texts(&Picture::Map(board).svg());
    let is_in_key = |seat: &str| texts.iter().any(|(text, ..)| text == seat);
    assert_eq!(["red", "stranger", "gone"].map(is_in_key), [true, true, false]);
}

#[test]
fn the_table_of_widths_agrees_with_the_font() {
    let printable: String = ('!'..='~').collect();
    for style in [Type::regular(5.0), Type::bold(5.0)] {
        let mut canvas = canvas::Canvas::titled("", 400.0);
        canvas.text(&printable, [0.0, 9.0], style, canvas::INK, canvas::Anchor::Start);
        let (_, left, right) = texts(&canvas.finish(20.0).svg()).remove(0);
        assert!(((right - left) * 400.0 / style.width(&printable) - 1.0).abs() < 0.01);
    }
}

#[test]
fn odd_boards_still_draw() {
    let heaped = |mut board: Board| {
        board.places.iter_mut().for_each(|place| place.at = [0.0; 2]);
        board
    };
    let mut scattered = board(Shape::Network, "\u{0}\u{202e}東京\u{1f600}");
    scattered.places[0].at = [-9000.0, 9000.0];
    for board in [heaped(board(Shape::Network, "")), heaped(board(Shape::Hex, " ")), scattered] {
        assert!(Picture::map(board).unwrap().png().unwrap().starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_board_that_cannot_be_drawn_gives_no_picture() {
    let with = |places| Picture::map(Board { places, ..Board::default() });
    assert_eq!(with(Vec::new()), None);
    assert_eq!(with(vec![Place::default(); 1001]), None);
    assert_eq!(with(vec![Place { at: [f32::NAN, 0.0], ..Place::default() }]), None);
}

#[test]
fn a_crowded_map_still_fits_in_a_mail() {
    let place = |index: u16| Place {
        name: format!("Place{index}"),
        at: [f32::from(index % 20), f32::from(index / 20)],
        owner: Some(Seat::new(&format!("s{}", index % 17))),
        ..Place::default()
    };
    let factions = (0..17).map(|index| faction(&format!("s{index}"))).collect();
    let board = Board { places: (0..400).map(place).collect(), factions, ..Board::default() };
    assert!(Picture::Map(board).png().unwrap().len() < raster::MOST_BYTES);
}

#[test]
fn a_seat_named_for_a_colour_gets_it_and_no_two_share_one() {
    let wishing = Faction { color: Some("Blue".into()), ..faction("tongs") };
    let factions = [faction("north"), faction("Red"), wishing, faction("blue")];
    let fills: Vec<_> = Liveries::new(&factions).iter().map(|(_, livery)| livery.color.fill).collect();
    assert_eq!(fills, ["#2b7f45", "#c23b32", "#2667b5", "#f5d33f"]);
}

#[test]
fn alt_text_says_who_holds_what_and_what_changed() {
    let mut board = board(Shape::Grid, "Dock");
    board.places.drain(..3);
    board.places.truncate(2);
    assert_eq!(Picture::Map(board).alt(), "Map: Dock. Dock: Dock3 and Dock4. Changed: Dock4.");
}
