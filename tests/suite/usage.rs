//! What holds for every command.

use crate::support::Installation;

#[test]
fn wrong_usage_and_failure_have_their_own_exit_codes() {
    let post = Installation::new();
    assert_eq!(post.run("rules lisp").code, 2);
    assert!(post.fails("rules show no-such-game").contains("no-such-game"));
}
