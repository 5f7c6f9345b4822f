#!/usr/bin/env bash
# A row whose name has a shader's tag: how it is shown, and how it finds its former self.
# shellcheck source=tests/compare/common.sh
source "$(dirname "$0")/common.sh"

one='"main @aaaaaaa"' two='"main @bbbbbbb"' three='"main @ccccccc"' four='"main @ddddddd"'

# A report shows a tag only between namesakes. What merely looks like one stays.
recording both.json "{$one: 1e6, $two: 2e6, \"blur @1234567.89ab\": 1e6, \"sky (color 8x8 @1234567)\": 1,
    \"mail @1234567x\": 1e6, \"tint @ff8800\": 1e6, sum: 1e6, \"sum @1234567\": 1e6}"
exits 0 report --json both.json
holds "[.scopes[].name] == [$one, $two, \"blur\", \"sky (color 8x8)\", \"mail @1234567x\",
    \"tint @ff8800\", \"sum\", \"sum @1234567\"]"

# That goes for each pipeline in a name.
recording several.json '{"main @aaaaaaa + sum @1111111": 1e6, "main @bbbbbbb 8x1x1": 1e6}'
exits 0 report --json several.json
holds '[.scopes[].name] == ["main @aaaaaaa + sum", "main @bbbbbbb 8x1x1"]'

# An edit fails the gate, though the frame hardly moves.
runs old '{"blur @1111111": 1e5, rest: 1e7}'
runs new '{"blur @2222222": 2e5, rest: 1e7}'
exits 3 compare --fail-above 5% old new
shows '^blur got slower'
shows 'its shader changed'
exits 3 compare --json --fail-above 5% --only blur old new
holds '(pass("blur") | (.ratio | near(2)) and .changed == "shader") and .added + .removed == []'
exits 0 compare --json --fail-above 5% --ignore blur old new
holds '(.scopes | length) == 1 and pass("rest").changed == null and .removed == []'
exits 0 compare --json --ignore-below 150us new old
holds 'pass("blur").ratio | near(0.5)'
exits 0 compare --html page.html old new
unpack page.html
shows 'its shader changed' page.data

# Of namesakes, the unchanged ones go first, which leaves one on each side.
runs two "{$one: 1e6, $two: 3e6}"
runs one-edited "{$three: 6e6, $one: 1e6}"
exits 3 compare --json --fail-above 5% two one-edited
holds "(pass($three) | .old_name == $two and (.ratio | near(2))) and pass($one).verdict == \"same\""
exits 0 compare two one-edited
shows 'its shader changed; formerly main @bbbbbbb'

# Several that were edited go by their place in the frame.
runs both-edited "{$four: 2e6, $three: 3e6}"
exits 3 compare --json --fail-above 5% two both-edited
holds "(pass($four) | .old_name == $one and (.ratio | near(2))) and pass($three).verdict == \"same\""

# If their number changed too there is no guess, and no gate passes on the frame alone.
runs alone "{$one: 5e6}"
exits 4 compare --json --fail-above 5% alone both-edited
holds '.scopes == [] and (.added | length) == 2 and (.removed | length) == 1 and noted("unpaired")'
holds '.gate_message | test("several old rows")'
exits 0 compare --fail-above 5% --force alone both-edited
exits 0 compare --fail-above 5% --ignore main alone both-edited
exits 4 compare --json --fail-above 5% both-edited alone
holds '.scopes == [] and noted("unpaired")'

# A namesake that is simply new is no edit.
exits 0 compare --json alone two
holds "[.added[].name] == [$two] and (noted(\"unpaired\") | not)"

# Specializations of one edited shader go by their constants, and retuned shaders by their code.
runs variants '{"mul @aaaaaaa.0001": 1e6, "mul @aaaaaaa.0002": 4e6}'
runs variants-edited '{"mul @bbbbbbb.0002": 8e6, "mul @bbbbbbb.0001": 2e6}'
exits 0 compare --json variants variants-edited
holds '[.scopes[] | (.ratio | near(2)) and .changed == "shader"] == [true, true]'
runs tuned '{"mul @aaaaaaa.0001": 1e6, "mul @bbbbbbb.0001": 4e6}'
runs retuned '{"mul @bbbbbbb.0003": 8e6, "mul @aaaaaaa.0003": 2e6}'
exits 0 compare --json tuned retuned
holds '[.scopes[] | (.ratio | near(2)) and .changed == "specialization"] == [true, true]'

# One has its code and another its constants.
runs single '{"mul @aaaaaaa.0001": 1e6}'
runs torn '{"mul @aaaaaaa.0002": 1e6, "mul @bbbbbbb.0001": 1e6}'
exits 0 compare --json single torn
holds '.scopes == [] and noted("unpaired")'

# A row without a tag pairs too, but nothing says that its shader changed.
runs untagged '{blur: 1e5, rest: 1e7}'
exits 0 compare --json untagged new
holds 'pass("blur") | (.ratio | near(2)) and .changed == null'

# A row of several pipelines has several tags.
runs overlap '{"q @aaaaaaa + k @bbbbbbb.0001": 1e6}'
runs overlap-edited '{"q @ccccccc + k @bbbbbbb.0001": 2e6}'
exits 0 compare --json overlap overlap-edited
holds 'pass("q + k") | (.ratio | near(2)) and .changed == "shader"'

# A pattern can be the name as it is shown.
exits 0 compare --json --only 'main @aaaaaaa + sum' several.json several.json
holds '.scopes | length == 1'
