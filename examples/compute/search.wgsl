// The structs and numbers here are repeated in query.h, and the bindings in search.c.
const RECORD_COUNT = 1000000u;
const BIN_COUNT = 256u;
const SCALE = 1u << 24u;
const BLOCK = 256u;
const BLOCK_COUNT = (RECORD_COUNT + BLOCK - 1u) / BLOCK;

struct Record { key: u32, value: u32 }
struct Query { key_limit: u32, score_limit: u32, capacity: u32 }
struct Answer {
    candidates: atomic<u32>,
    matches: atomic<u32>,
    demand: u32,
    overflow: u32,
    checksum: atomic<u32>,
    histogram: array<atomic<u32>, BIN_COUNT>,
}

@group(0) @binding(0) var<uniform> query: Query;
@group(0) @binding(1) var<storage, read> records: array<Record>;
@group(0) @binding(2) var<storage, read_write> answer: Answer;
@group(0) @binding(3) var<storage, read_write> flags: array<u32>;
// A match's place within its block, from 1; 0 for any other record.
@group(0) @binding(4) var<storage, read_write> ranks: array<u32>;
// Each block's matches, and then the matches before each block.
@group(0) @binding(5) var<storage, read_write> blocks: array<u32>;
@group(0) @binding(6) var<storage, read_write> workgroups: array<u32, 3>;
@group(0) @binding(7) var<storage, read_write> kept: array<u32>;

var<workgroup> tallies: array<atomic<u32>, 2>;
var<workgroup> sums: array<u32, BLOCK>;

fn stir(seed: u32) -> u32 {
    var x = (seed ^ (seed >> 16u)) * 0x7FEB352Du;
    x = (x ^ (x >> 15u)) * 0x846CA68Bu;
    return x ^ (x >> 16u);
}

fn score(value: u32) -> u32 {
    var x = value;
    for (var step = 0u; step < 32u; step++) {
        x = stir(x + step);
    }
    return x % SCALE;
}

// The sum of this lane's amount and those of the lanes before it.
fn sum_through(lane: u32, amount: u32) -> u32 {
    var sum = amount;
    for (var reach = 1u; reach < BLOCK; reach *= 2u) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= reach {
            sum += sums[lane - reach];
        }
        workgroupBarrier();
    }
    return sum;
}

@compute @workgroup_size(BLOCK)
fn find_matches(@builtin(global_invocation_id) id: vec3u) {
    // wgpu-native does not zero workgroup memory.
    if id.x % BLOCK < 2u {
        atomicStore(&tallies[id.x % BLOCK], 0u);
    }
    workgroupBarrier();
    var flag = 0u;
    if id.x < RECORD_COUNT && records[id.x].key < query.key_limit {
        flag = u32(score(records[id.x].value) < query.score_limit);
        atomicAdd(&tallies[0], 1u);
        atomicAdd(&tallies[1], flag);
    }
    flags[id.x] = flag;
    workgroupBarrier();
    if id.x % BLOCK == 0u {
        atomicAdd(&answer.candidates, atomicLoad(&tallies[0]));
        atomicAdd(&answer.matches, atomicLoad(&tallies[1]));
    }
}

@compute @workgroup_size(BLOCK)
fn scan_blocks(@builtin(global_invocation_id) id: vec3u) {
    let sum = sum_through(id.x % BLOCK, flags[id.x]);
    ranks[id.x] = sum * flags[id.x];
    if id.x % BLOCK == BLOCK - 1u {
        blocks[id.x / BLOCK] = sum;
    }
}

// One workgroup, in which each lane takes a run of blocks.
@compute @workgroup_size(BLOCK)
fn scan_totals(@builtin(local_invocation_index) lane: u32) {
    let run = (BLOCK_COUNT + BLOCK - 1u) / BLOCK;
    let end = min((lane + 1u) * run, BLOCK_COUNT);
    var own = 0u;
    for (var block = lane * run; block < end; block++) {
        own += blocks[block];
    }
    var before = sum_through(lane, own) - own;
    for (var block = lane * run; block < end; block++) {
        let matches = blocks[block];
        blocks[block] = before;
        before += matches;
    }
    if lane == BLOCK - 1u {
        let placed = min(before, query.capacity);
        answer.demand = before;
        answer.overflow = before - placed;
        workgroups = array((placed + BLOCK - 1u) / BLOCK, 1u, 1u);
    }
}

@compute @workgroup_size(BLOCK)
fn compact(@builtin(global_invocation_id) id: vec3u) {
    let place = blocks[id.x / BLOCK] + ranks[id.x];
    if ranks[id.x] > 0u && place <= query.capacity {
        kept[place - 1u] = records[id.x].value;
    }
}

@compute @workgroup_size(BLOCK)
fn count_bins(@builtin(global_invocation_id) id: vec3u) {
    if id.x < answer.demand - answer.overflow {
        atomicAdd(&answer.histogram[kept[id.x] % BIN_COUNT], 1u);
        atomicAdd(&answer.checksum, kept[id.x] * (id.x + 1u));
    }
}
