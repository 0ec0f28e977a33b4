"""Times unchecked PyTorch on the GPU as whole calls, each waited for. Prints JSON milliseconds."""

import json
import statistics
import sys
import time

import torch

TYPES = {
    "u8": torch.uint8,
    "i8": torch.int8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "f32": torch.float32,
    "f64": torch.float64,
}


def median_ms(work):
    times = []
    for _ in range(41):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def main(size, device):
    torch.cuda.set_device(device)
    times = {}
    for name, dtype in TYPES.items():
        count = size // dtype.itemsize
        a, b = (torch.randint(1, 12, (count,), dtype=dtype, device="cuda") for _ in range(2))
        out = torch.empty_like(a)
        for operation in ("add", "sub", "mul") + (("div",) if name[0] == "f" else ()):
            function = getattr(torch, operation)
            times[f"{operation}_{name}"] = median_ms(lambda: function(a, b, out=out))
    times["copy"] = median_ms(lambda: out.copy_(a))
    print(json.dumps(times))


main(int(sys.argv[1]), int(sys.argv[2]))
