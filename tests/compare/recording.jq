# A made-up recording. `passes` turns a frame's number into an object of names and nanoseconds, with
# null for a pass whose stamps ran backwards. `settings` replaces any of the defaults below.
({frames: 40, device: "Example GPU", driver: "1.0", detail: "spans", resolution_ns: 32,
  ended_by: "wait", program: "app", counters: {}, builds: 0, whole: true, software: false,
  frames_unsampled: 0, frames_skipped: 0} + settings) as $set
| ($set | {detail, resolution_ns, frames_unsampled, frames_skipped, every: 1, spans_skipped: 0,
    names_merged: 0, encoders_abandoned: 0, clock_jumps: 0}) as $state
| def time: if . == null then {reason: "backwards"} elif . < 1 then {reason: "below-resolution"}
    else {gpu_ns: round} end;
[{name: "gpulap", ph: "M", pid: 1, args: ($state + ($set | {device, driver, program, software}) +
    {version: 1, backend: "Vulkan", requested: $set.detail})},
 (range($set.frames) as $frame | ($frame | passes) as $passes
  | (if $frame == 0 then $set.builds else 0 end) as $builds
  | ($passes | to_entries[] | {name: .key, cat: "compute", ph: "X", pid: 2,
        args: ({frame: $frame, source: "pass"} + (.value | time))}),
    (range($builds) | {name: "build", cat: "cpu", ph: "X", pid: 1,
        args: {frame: $frame, activity: "pipeline", cpu_ns: 1000, reason: "cpu-only"}}),
    ($set.counters | to_entries[] | {name: .key, cat: "counter", ph: "C", pid: 1, args: {value}}),
    {name: "frame", cat: "frame", ph: "X", pid: 1,
     args: ({frame: $frame, spans: (($passes | length) + $builds), cpu_ns: 16000000} +
        ($set | {detail, ended_by}) + ($passes | if all(. != null) then add else null end | time))}),
 (select($set.whole) | {name: "gpulap_end", ph: "M", pid: 1, args: $state})]
