#!/bin/bash
# A check that could not be made has not passed, and a verdict counts wherever it is given.
. "$(dirname "$0")/../lib.sh"
. "$HERE/verdicts.bash"

each_ends_with 0 <<<'lacks one two <<<three; has one two <<<"one two"'
each_ends_with 1 <<'END'
lacks '(' <<<text
lacks anything <.
lacks one two <<<two
lacks <<<text
has <<<text
for word in 'no number'; do echo $((word + 1)); done
echo "$(fail "in a substitution")"
(fail "in a condition") || true
echo "$(false)"; skip "after a failure"
END
each_ends_with 77 <<<"same text \"\$(skip 'in a substitution')\""

# A missing program skips the test, but not in CI.
CI='' each_ends_with 77 <<<'need no-such-program'
CI=true each_ends_with 1 <<<'need no-such-program'
has 'FAIL: needs no-such-program' <log

# A need that starts no line of the test would leave it in the first tier.
each_ends_with 0 <<<'need sh'
each_ends_with 1 <<'END'
helper() { need sh; }; helper
helper() { need_folder TMPDIR; }; helper
END
has "must start with 'need'" <log
