# A made-up recording. `passes` turns a frame's number into an object of names and nanoseconds, with
# null for a pass whose stamps ran backwards. `settings` replaces any of the defaults below: `state`
# adds to the part's state, `exit` is how the program ended, and `references` lists the reference
# frames. The others' frame times then have `stamp_ns` more for each pass. `work` adds to each pass's
# args, and `holdings` to each frame's; a list there gives a value for each frame.
({frames: 40, device: "Example GPU", driver: "1.0", detail: "spans", resolution_ns: 32,
  ended_by: "wait", program: "app", counters: {}, builds: 0, whole: true, software: false,
  frames_unsampled: 0, frames_skipped: 0, state: {}, exit: null, references: [], stamp_ns: 0,
  work: {}, holdings: {}} +
  settings) as $set
| ($set | {detail, resolution_ns, frames_unsampled, frames_skipped, every: 1, spans_skipped: 0,
    names_merged: 0, encoders_abandoned: 0, clock_jumps: 0} + .state) as $state
| def time: if . == null then {reason: "backwards"} elif . < 1 then {reason: "below-resolution"}
    else {gpu_ns: round} end;
[{name: "gpulap", ph: "M", pid: 1, args: ($state + ($set | {device, driver, program, software}) +
    {version: 1, backend: "Vulkan", requested: $set.detail})},
 (range($set.frames) as $frame | ($frame | passes) as $passes
  | (if $frame == 0 then $set.builds else 0 end) as $builds
  | any($set.references[]; . == $frame) as $reference
  | (if $reference then 0 else $set.stamp_ns * ($passes | length) end) as $stamps
  | ($passes | to_entries[] | {name: .key, cat: "compute", ph: "X", pid: 2,
        args: ({frame: $frame} + $set.work +
            if $reference then {reason: "reference"} else {source: "pass"} + (.value | time) end)}),
    (range($builds) | {name: "build", cat: "cpu", ph: "X", pid: 1,
        args: {frame: $frame, activity: "pipeline", cpu_ns: 1000, reason: "cpu-only"}}),
    (select($reference) | {name: "submit 1", cat: "submit", ph: "X", pid: 2,
        args: ({frame: $frame, source: "pass"} + ($passes | add | time))}),
    ($set.counters | to_entries[] | {name: .key, cat: "counter", ph: "C", pid: 1,
        args: {value: (.value | if type == "array" then .[$frame] // 0 else . end)}}),
    {name: "frame", cat: "frame", ph: "X", pid: 1,
     args: ({frame: $frame, cpu_ns: 16000000, $reference,
             spans: (($passes | length) + $builds + if $reference then 1 else 0 end)} +
        ($set | {detail, ended_by}) +
        ($set.holdings | map_values(if type == "array" then .[$frame] else . end)) +
        ($passes | if all(. != null) then add + $stamps else null end | time))}),
 (select($set.whole) | {name: "gpulap_end", ph: "M", pid: 1, args: $state}),
 ($set.exit | values | {name: "gpulap_exit", ph: "M", pid: 1, args: .})]
