# Made-up recordings that say what each pass ran, and what the program held.

def note($name): {$name, ph: "M", pid: 1, args: .};
def setup_number: (if .kind == "render" then 6000 else 1000 end) + (.runs | map(pow(2; .)) | add);

# Up to 12 pipelines. Each has a label, and perhaps `x`, `subgroup_size`, and its shader's `module`
# and `code`.
def entries($pipelines; $passes):
  ($pipelines | to_entries[] | (3 * .key) as $at | .value
    | {entry: ($at + 1), kind: "shader", id: "00000000000000\($at + 10)", "label": (.module // ""),
       type: "wgsl", code: (.code // "fn main() {}")},
      {entry: ($at + 2), kind: "stage", "label": "main", type: (.stage // "compute"), code: "n=4",
       registers: 32, parts: [$at + 1]},
      {entry: ($at + 3), kind: "pipeline", "label": .label, parts: [$at + 2]} +
        if .x then {x, y: 1, z: 1, subgroup_size: (.subgroup_size // 0)} else {} end),
  {entry: 900, kind: "attachment", "label": "rgba8unorm", type: "color", x: 1000, y: 500, z: 1, samples: 4},
  ($passes | map(select(.runs)) | unique_by(setup_number)[]
    | {entry: setup_number, kind: "setup",
       parts: [(select(.kind == "render") | 900), (.runs[] | 3 * . + 3)]});

# `frame` turns a frame's number into its `passes`, and perhaps `cpu_ns`, `builds` (names), `memory`
# (accounts) and `made` (counts by kind). A pass has `name`, `gpu_ns`, the pipelines that it `runs`,
# and any other args. `$info` adds to the part's.
def recording(frame; $count; $pipelines; $info):
  [range($count) | frame] as $frames
  | {detail: "spans", resolution_ns: 32, every: 1, frames_unsampled: 0, frames_skipped: 0,
     spans_skipped: 0, names_merged: 0, encoders_abandoned: 0, clock_jumps: 0} as $state
  | [($state + {version: 1, program: "app", host: "unmodified", device: "Example GPU", driver: "1.0",
        backend: "Vulkan", requested: "spans"} + $info | note("gpulap")),
     (entries($pipelines; [$frames[].passes[]]) | note("gpulap_entry")),
     (range($count) as $frame | $frames[$frame] | (.builds // []) as $builds
      | (.passes[] | {name, cat: (.kind // "compute"), ph: "X", pid: 2,
           args: (del(.name, .kind, .runs) + {$frame, source: "pass"} +
             if .runs then {setup: setup_number} else {} end)}),
        ($builds[] | {name: ., cat: "cpu", ph: "X", pid: 1,
           args: {$frame, activity: "pipeline", cpu_ns: 100000, reason: "cpu-only"}}),
        (.memory[]? | {kind: "buffers", objects: 1, created: 1} + . | note("gpulap_memory")),
        {name: "frame", cat: "frame", ph: "X", pid: 1,
         args: ({$frame, detail: "spans", ended_by: "wait", cpu_ns: (.cpu_ns // 16e6),
             spans: (.passes + $builds | length),
             gpu_ns: (.passes | map(select(.parent == null).gpu_ns) | add)} + .made +
           if .memory then {bytes: (.memory | map(.bytes) | add),
               dropped_bytes: (.memory | map(.dropped_bytes // 0) | add),
               peak_bytes: ([$frames[:$frame + 1][].memory | map(.bytes) | add] | max)}
           else {} end)}),
     ($state + $info | note("gpulap_end"))];

def dispatch($name; $ns; $pipeline; $workgroups; $size):
  {$name, gpu_ns: $ns, runs: [$pipeline], dispatches: 1, $workgroups, invocations: ($workgroups * $size)};

# A frame of 10 ms, in which MatMul runs in two rows. It leaks 1 MB a frame.
def engine($info): recording(
  {passes: [
     dispatch("first layer"; 1.5e6; 0; 1000; 64),
     {name: "bloomMerge", kind: "render", gpu_ns: 2e6, runs: [2], draws: 3, vertices: 3600,
      instances: 3, triangles: 1200, pixels: 5e5, texture_bytes: 4e6},
     dispatch("second layer"; 2.5e6; 3; 2000; 64),
     dispatch("copy"; 4e6; 1; 31250; 256) + {buffer_bytes: 4e8}],
   memory: [{"label": "weights", bytes: 8e6},
            {"label": "<b>leak</b>", bytes: (1e6 * (. + 1)), dropped_bytes: (5e5 * (. + 1)), created: (. + 1)}],
   made: {buffers: 1}};
  40;
  [{"label": "MatMul", x: 64},
   {"label": "copy", x: 256, code: "// </pre><b>secret</b> \u001b[2J\n\tfn main() {}\n"},
   {"label": "effect", stage: "fragment", "module": "fragment",
    code: "//#define SHADER_NAME fragment:kernelBlur\r\n"},
   {"label": "MatMul #2", x: 64}];
  {copy_bandwidth: 2e11, cache_bytes: 64e6} + $info);
