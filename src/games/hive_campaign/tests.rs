//! What the rule cases cannot reach.
