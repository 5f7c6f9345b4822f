"""Usage: by_path.py [running | hung]

Uses wgpu-native 27 as wgpu-py does: opened by path, and polled by a daemon thread. It runs five
frames. The argument says how a sixth stands when the interpreter shuts down, if there is one.
"""
import ctypes
import os
import struct
import sys
import threading
from ctypes import c_char_p, c_size_t, c_uint32, c_void_p


def layout(*types):
    fields = [(f"field{index}", kind) for index, kind in enumerate(types)]
    return type("Struct", (ctypes.Structure,), {"_fields_": fields})


Text = layout(c_char_p, c_size_t)
CallbackInfo = layout(c_void_p, c_uint32, c_void_p, c_void_p, c_void_p)
Labelled = layout(c_void_p, Text, c_void_p)
ShaderSource = layout(c_void_p, c_uint32, c_uint32, Text)
PipelineDescriptor = layout(c_void_p, Text, c_void_p, c_void_p, c_void_p, Text, c_size_t, c_void_p)
BufferDescriptor = layout(c_void_p, Text, ctypes.c_uint64, ctypes.c_uint64, c_uint32)
BindGroupDescriptor = layout(c_void_p, Text, c_void_p, c_size_t, c_char_p)
OnRequest = ctypes.CFUNCTYPE(None, c_uint32, c_void_p, Text, c_void_p, c_void_p)
OnDone = ctypes.CFUNCTYPE(None, c_uint32, c_void_p, c_void_p)
WGSL_SOURCE, STORAGE = 2, 0x80

SHADER = b"""@group(0) @binding(0) var<storage, read_write> total: u32;
@compute @workgroup_size(1) fn stir() {
    for (var round = 0; round < 20000; round++) { total = total * 3 + 1; }
}"""

path = os.getenv("WGPU_LIB_PATH") or os.path.join(sys.exec_prefix, "lib", "libwgpu_native.so")
library = ctypes.CDLL(path)
callbacks = []


def call(name, *arguments):
    function = getattr(library, "wgpu" + name)
    function.restype = c_void_p
    return c_void_p(function(*arguments))


def text(value):
    return Text(value, len(value))


def callback_info(callback):
    callbacks.append(callback)
    return CallbackInfo(None, 2, ctypes.cast(callback, c_void_p))


def request(name, source, options):
    answers = []
    on_answer = OnRequest(lambda _status, answer, *_: answers.append(answer))
    call(name, source, options, callback_info(on_answer))
    return c_void_p(answers[0])


def poll_for_ever():
    while wake.acquire():
        call("DevicePoll", device, 1, None)


def submit(workgroups):
    encoder = call("DeviceCreateCommandEncoder", device, None)
    compute = call("CommandEncoderBeginComputePass", encoder, None)
    call("ComputePassEncoderSetPipeline", compute, pipeline)
    call("ComputePassEncoderSetBindGroup", compute, 0, bindings, c_size_t(0), None)
    call("ComputePassEncoderDispatchWorkgroups", compute, workgroups, 1, 1)
    call("ComputePassEncoderEnd", compute)
    call("ComputePassEncoderRelease", compute)
    commands = call("CommandEncoderFinish", encoder, None)
    call("QueueSubmit", queue, c_size_t(1), ctypes.byref(commands))
    call("CommandBufferRelease", commands)
    call("CommandEncoderRelease", encoder)


def when_done(then):
    call("QueueOnSubmittedWorkDone", queue, callback_info(OnDone(lambda *_: then())))
    wake.release()


def hang():
    done.release()
    threading.Event().wait()


software_only = struct.pack("PIIIIP", 0, 0, 0, 1, 0, 0)
adapter = request("InstanceRequestAdapter", call("CreateInstance", None), software_only)
device = request("AdapterRequestDevice", adapter, None)
queue = call("DeviceGetQueue", device)
source = ShaderSource(None, WGSL_SOURCE, 0, text(SHADER))
module = call("DeviceCreateShaderModule", device, ctypes.byref(Labelled(ctypes.addressof(source))))
pipeline = call(
    "DeviceCreateComputePipeline",
    device,
    ctypes.byref(PipelineDescriptor(None, Text(), None, None, module, text(b"stir"))),
)
total = call("DeviceCreateBuffer", device, ctypes.byref(BufferDescriptor(None, Text(), STORAGE, 4)))
entry = struct.pack("PIPQQPP", 0, 0, total.value, 0, 4, 0, 0)
group_layout = call("ComputePipelineGetBindGroupLayout", pipeline, 0)
bindings = call(
    "DeviceCreateBindGroup",
    device,
    ctypes.byref(BindGroupDescriptor(None, Text(), group_layout, 1, entry)),
)

wake, done = threading.Semaphore(0), threading.Semaphore(0)
threading.Thread(target=poll_for_ever, daemon=True).start()
for _ in range(5):
    submit(1)
    when_done(done.release)
    done.acquire()

with open("/proc/self/maps", encoding="utf-8") as maps:
    print(*sorted({line.split(None, 5)[5].strip() for line in maps if "wgpu_native" in line}))
print("has a made-up function:", hasattr(library, "wgpuMadeUp"))

ending = sys.argv[1] if len(sys.argv) > 1 else None
if ending == "running":
    submit(2000)
    when_done(lambda: print("called back"))
    threading.Event().wait(0.02)
elif ending == "hung":
    submit(1)
    when_done(hang)
    done.acquire()
    call("DeviceRelease", device)
