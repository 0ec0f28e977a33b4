"""Times unchecked PyTorch on a GPU, as whole calls that are each waited for.

Each line of input is a case in JSON. Each line of output is its median in milliseconds, or for
a query what pytorch_forms.run gives.
"""

import base64
import json
import os
import statistics
import sys
import time

import torch

import pytorch_forms


def column(case, side):
    pattern = bytearray(base64.b64decode(case[side]))
    values = torch.frombuffer(pattern, dtype=getattr(torch, case["dtype"])).cuda()
    return values.repeat(-(-case["length"] // len(values)))[: case["length"]]


def median_ms(case):
    a, b = column(case, "a"), column(case, "b")
    out = torch.zeros_like(a)
    function = getattr(torch, case["operation"], None)
    work = (lambda: function(a, b, out=out)) if function else (lambda: out.copy_(a))
    times = []
    for _ in range(case["rounds"]):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1000)
    tail = slice(-1000, None)
    wanted = function(a[tail].cpu(), b[tail].cpu()) if function else a[tail].cpu()
    assert torch.equal(out[tail].cpu(), wanted)
    return statistics.median(times)


torch.cuda.set_device(int(sys.argv[1]))
# The compiler and its workers may print, so the answers get the real output to themselves.
answers = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
print(0, file=answers, flush=True)
for line in sys.stdin:
    case = json.loads(line)
    answer = pytorch_forms.run(case) if "query" in case else median_ms(case)
    print(json.dumps(answer), file=answers, flush=True)
