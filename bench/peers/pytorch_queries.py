"""The queries of the suite device-formulas in unchecked PyTorch, each in the forms worth trying.

Decimals are their unscaled int64 values, and dates are days. A form takes the table as a dict.
"""

import base64
import statistics
import sys
import time

import torch

DAY_1994, DAY_1995, LAST_DAY_OF_Q1 = 8766, 9131, 10471
GROUPS = 6
# Atomic additions to a handful of places wait for each other, so each group gets this many.
LANES = 4096


def charge(t):
    return t["price"] * (100 - t["discount"]) * (100 + t["tax"])


def charge_in_place(t):
    return (100 - t["discount"]).mul_(t["price"]).mul_(100 + t["tax"])


def q6_rows(t):
    shipped, discount = t["shipped"], t["discount"]
    in_year = (shipped >= DAY_1994) & (shipped < DAY_1995)
    return in_year & (discount >= 5) & (discount <= 7) & (t["quantity"] < 2400)


def q6_masked(t):
    return (t["price"] * t["discount"] * q6_rows(t)).sum()


def q6_gathered(t):
    rows = q6_rows(t).nonzero().squeeze(1)
    return (t["price"][rows] * t["discount"][rows]).sum()


def q1_parts(t):
    """Each row's group, which is GROUPS if it is filtered out, and the columns to add up."""
    group = (t["flag"] * 2 + t["status"]).masked_fill(t["shipped"] > LAST_DAY_OF_Q1, GROUPS)
    discounted = t["price"] * (100 - t["discount"])
    charged = discounted * (100 + t["tax"])
    return group, [t["quantity"], t["price"], discounted, charged, t["discount"]]


def q1_masked(t):
    group, columns = q1_parts(t)
    totals = []
    for g in range(GROUPS):
        mask = group == g
        totals += [(column * mask).sum() for column in columns] + [mask.sum()]
    return torch.stack(totals)


def q1_scattered(t):
    group, columns = q1_parts(t)
    lanes = torch.arange(LANES, dtype=torch.int32, device=group.device) * (GROUPS + 1)
    places = (group.view(-1, LANES) + lanes).view(-1)
    size = LANES * (GROUPS + 1)
    totals = [t["price"].new_zeros(size).index_add_(0, places, column) for column in columns]
    totals.append(torch.bincount(places, minlength=size))
    by_group = torch.stack(totals).view(len(totals), LANES, GROUPS + 1).sum(1)
    return by_group[:, :GROUPS].t().contiguous().view(-1)


def by_key(key):
    return lambda t: t["price"].new_zeros(t["keys"]).index_add_(0, t[key], t["price"])


# For each query: its eager forms, the forms to compile, and whether its result is a whole column.
QUERIES = {
    "read": ([lambda t: t["price"].sum()], [], False),
    "copy": ([lambda t: t["out"].copy_(t["price"])], [], True),
    "cumsum": ([lambda t: torch.cumsum(t["price"], 0, out=t["out"])], [], True),
    "total": (
        [lambda t: charge(t).sum(), lambda t: charge_in_place(t).sum()],
        [lambda t: charge(t).sum()],
        False,
    ),
    "select": (
        [lambda t: charge(t) + t["quantity"], lambda t: charge_in_place(t).add_(t["quantity"])],
        [lambda t: charge(t) + t["quantity"]],
        True,
    ),
    "Q6": ([q6_masked, q6_gathered], [q6_masked], False),
    "Q1": ([q1_masked, q1_scattered], [q1_masked], False),
    "grouped": ([by_key("key"), by_key("wide key")], [], False),
}


def load(case):
    table = {}
    for name, column in case["columns"].items():
        data = bytearray(base64.b64decode(column["bytes"]))
        block = torch.frombuffer(data, dtype=getattr(torch, column["dtype"])).cuda()
        table[name] = block.repeat(case["length"] // len(block))
    if case["query"] in ("copy", "cumsum"):
        table["out"] = torch.zeros_like(table["price"])
    if "key" in table:
        table["wide key"] = table["key"].long()
        table["keys"] = int(table["key"].max()) + 1
    return table


def measure(form, table, is_column):
    """A column stays on the card, and its answer is its last element. Totals come to the host."""
    first = form(table)
    host = None if is_column else torch.empty(first.shape, dtype=first.dtype, pin_memory=True)
    answer = first[-1:] if is_column else first.reshape(-1)
    answer = [str(value) for value in answer.tolist()]
    del first
    times = []
    began = time.perf_counter()
    while len(times) < 7 or (len(times) < 53 and time.perf_counter() - began < 0.5):
        start = time.perf_counter()
        result = form(table)
        if host is not None:
            host.copy_(result, non_blocking=True)
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1000)
        del result
    return {"ms": statistics.median(times[2:]), "answer": answer}


def attempt(name, make_form, table, is_column):
    """A form that this PyTorch cannot run, as when it has no compiler, is left out."""
    try:
        return [measure(make_form(), table, is_column)]
    except Exception as error:
        print(f"  A form of {name} is left out: {str(error)[:300]}", file=sys.stderr)
        return []


def run(case):
    name = case["query"]
    eager, to_compile, is_column = QUERIES[name]
    table = load(case)
    results = {"eager": [], "compiled": []}
    for form in eager:
        results["eager"] += attempt(f"PyTorch's {name}", lambda: form, table, is_column)
    for form in to_compile:
        results["compiled"] += attempt(
            f"torch.compile's {name}",
            lambda: torch.compile(form, fullgraph=True, dynamic=False),
            table,
            is_column,
        )
    del table
    torch.cuda.empty_cache()
    return results
