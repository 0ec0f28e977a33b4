"""Times each form of a query of pytorch_queries.py, eager and under torch.compile."""

import base64
import hashlib
import statistics
import time

import torch

from pytorch_queries import LEFT_ON_CARD, PACK_SIZES, QUERIES

WARMING_CALLS, LEAST_CALLS, CALLS, LONGEST_SECONDS = 3, 5, 50, 0.5
blocks = {}


def compiled(function):
    """Forms share functions, and torch.compile gives up on one that it has compiled too often."""
    torch.compiler.reset()
    return torch.compile(function, dynamic=False)


FUSERS = {"PyTorch": lambda function: function, "torch.compile": compiled}


def receive(block):
    data = bytearray(base64.b64decode(block["bytes"]))
    values = torch.frombuffer(data, dtype=getattr(torch, block["dtype"]))
    if block["name"] == "validity":
        # PyTorch has no bitmaps, so it is given a mask.
        values = (values[:, None] >> torch.arange(8, dtype=torch.uint8) & 1).bool().view(-1)
    blocks[block["name"]] = values


def load(names, length):
    table = {}
    for name in names:
        block = blocks[name][:length].cuda()
        table[name] = block.repeat(length // len(block))
    if "customer" in table:
        table["wide customer"] = table["customer"].long()
        table["customers"] = int(table["customer"].max()) + 1
    if "units" in table:
        table["pack sizes"] = torch.tensor(PACK_SIZES, dtype=torch.int32).cuda()
        table["is pack size"] = torch.isin(torch.arange(50), torch.tensor(PACK_SIZES)).cuda()
    return table


def digests(answer):
    """A hash of each output. Q1's empty groups, and a sum that we do not give, are left out."""
    if "lines" in answer:
        used = answer["lines"] > 0
        answer = {name: column[used] for name, column in answer.items() if name != "discount"}
    return {
        name: hashlib.sha1(column.reshape(-1).long().cpu().contiguous().numpy()).hexdigest()
        for name, column in answer.items()
    }


def measure(call, table, download):
    """Whole calls, each waited for. A download goes to pinned memory that is there already."""
    first = call(table)
    answer = digests(first)
    host = {name: column.cpu().pin_memory() for name, column in first.items() if download}
    del first
    times = []
    began = time.perf_counter()
    for done in range(-WARMING_CALLS, CALLS):
        start = time.perf_counter()
        if done >= LEAST_CALLS and start - began > LONGEST_SECONDS:
            break
        result = call(table)
        for name, column in host.items():
            column.copy_(result[name], non_blocking=True)
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1000)
        del result
    return {"ms": statistics.median(times[WARMING_CALLS:]), "answer": answer}


def run(case):
    for block in case["blocks"]:
        receive(block)
    name, table = case["query"], load(case["columns"], case["length"])
    results = []
    for (who, fuse), forms in zip(FUSERS.items(), QUERIES[name]):
        for form in forms:
            try:
                results.append({"who": who, **measure(form(fuse), table, name not in LEFT_ON_CARD)})
            except Exception as error:
                results.append({"who": who, "error": " ".join(repr(error).split())[:200]})
    del table
    torch.cuda.empty_cache()
    return results
