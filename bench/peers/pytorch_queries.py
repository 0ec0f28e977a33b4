"""The queries of the suite device-formulas in unchecked PyTorch, each in the forms worth trying.

Decimals are their unscaled int64 values, and dates are days. A form is given `fuse`, which is
torch.compile or does nothing, and gives a function from a dict of columns to a dict of outputs.
"""

import torch

DAY_1994, DAY_1995, LAST_DAY_OF_Q1 = 8766, 9131, 10471
Q1_GROUPS, STORES = 6, 100
Q1_TOTALS = ["quantity", "price", "discounted", "charge", "discount", "lines"]
PACK_SIZES = [1, 2, 3, 4, 6, 8, 10, 12, 16, 18, 20, 24, 30, 36, 40, 48]
# Atomic additions to a handful of places wait for each other, so each group gets this many.
LANES = 4096


def whole(function):
    return lambda fuse: fuse(function)


def both(*forms):
    """The same forms for eager PyTorch and for torch.compile."""
    return forms, forms


def half_to_even(x, divisor):
    """The rounded quotient of positive numbers."""
    quotient = torch.div(x, divisor, rounding_mode="trunc")
    return quotient + (2 * (x - quotient * divisor) + (quotient & 1) > divisor)


def places_of(group, groups, dtype=torch.int32):
    lanes = torch.arange(0, LANES * groups, groups, dtype=dtype, device=group.device)
    return (group.view(-1, LANES) + lanes).view(-1)


def q6_rows(t):
    shipped, discount = t["shipped"], t["discount"]
    in_year = (shipped >= DAY_1994) & (shipped < DAY_1995)
    return in_year & (discount >= 5) & (discount <= 7) & (t["quantity"] < 2400)


def q6_masked(t):
    return {"revenue": (t["price"] * t["discount"] * q6_rows(t)).sum()}


def q6_gathered(t):
    rows = q6_rows(t).nonzero().squeeze(1)
    return {"revenue": (t["price"][rows] * t["discount"][rows]).sum()}


def q1_parts(t):
    """Each row's group, which is Q1_GROUPS if it is filtered out, and the columns to add up."""
    group = (t["flag"] * 2 + t["status"]).masked_fill(t["shipped"] > LAST_DAY_OF_Q1, Q1_GROUPS)
    discounted = t["price"] * (100 - t["discount"])
    charged = discounted * (100 + t["tax"])
    return group, [t["quantity"], t["price"], discounted, charged, t["discount"]]


def q1_masked(t):
    group, columns = q1_parts(t)
    masks = [group == g for g in range(Q1_GROUPS)]
    totals = [torch.stack([(column * mask).sum() for mask in masks]) for column in columns]
    return dict(zip(Q1_TOTALS, totals + [torch.stack([mask.sum() for mask in masks])]))


def q1_scattered(t):
    group, columns = q1_parts(t)
    places, size = places_of(group, Q1_GROUPS + 1), LANES * (Q1_GROUPS + 1)
    totals = [t["price"].new_zeros(size).index_add_(0, places, column) for column in columns]
    totals.append(torch.bincount(places, minlength=size))
    return dict(zip(Q1_TOTALS, torch.stack(totals).view(len(totals), LANES, -1).sum(1)[:, :-1]))


def select(fuse):
    is_kept = fuse(lambda t: t["price"] * t["discount"] > 56_880_000)

    @fuse
    def gather(t, rows):
        price = t["price"][rows]
        return {"price": price, "saved": price * t["discount"][rows]}

    return lambda t: gather(t, is_kept(t).nonzero().squeeze(1))


def by_store(term, *eager_terms):
    """The forms of a total of `term` by store. The other terms give the same values.

    torch.compile can turn index_add_ of int64 into a sort. So one form compiles only the
    arithmetic, and the other compiles everything, with scatter_add_.
    """

    def indexed(term):
        def form(fuse):
            parts = fuse(lambda t: (places_of(t["store"], STORES), term(t)))

            def call(t):
                places, values = parts(t)
                totals = values.new_zeros(LANES * STORES).index_add_(0, places, values)
                return {"total": totals.view(LANES, STORES).sum(0)}

            return call

        return form

    def scattered(t):
        places, values = places_of(t["store"], STORES, torch.int64), term(t)
        totals = values.new_zeros(LANES * STORES).scatter_add_(0, places, values)
        return {"total": totals.view(LANES, STORES).sum(0)}

    return [indexed(each) for each in (term, *eager_terms)], [indexed(term), whole(scattered)]


def min_and_max(t):
    places, price = places_of(t["store"], STORES, torch.int64), t["price"]

    def extremes(kind, start):
        lanes = price.new_full((LANES * STORES,), start).scatter_reduce_(0, places, price, kind)
        return lanes.view(LANES, STORES)

    return {"least": extremes("amin", 2**62).amin(0), "most": extremes("amax", -(2**62)).amax(0)}


def nested_when(t):
    return t["price"] * torch.where(t["units"] < 10, 100, torch.where(t["units"] < 30, 95, 90))


def guarded_division(t):
    return half_to_even(t["price"], t["units"].clamp(min=1)) * (t["units"] != 0)


def dense_keys(add, key):
    def total(t):
        return {"total": add(t["price"].new_zeros(t["customers"]), 0, t[key], t["price"])}

    return whole(total)


def sparse_keys(key):
    """torch.unique orders the keys. Its result has no fixed size, so only the rest is compiled."""

    def form(add):
        def with_fuse(fuse):
            total = fuse(lambda keys, places, price: add(torch.zeros_like(keys), 0, places, price))

            def call(t):
                keys, places = torch.unique(t[key], return_inverse=True)
                return {key: keys, "total": total(keys, places, t["price"])}

            return call

        return with_fuse

    return [form(index_add), form(scatter_add)], [form(scatter_add)]


def index_add(totals, *arguments):
    return totals.index_add_(*arguments)


def scatter_add(totals, *arguments):
    return totals.scatter_add_(*arguments)


# For each query: its eager forms, and its forms for torch.compile.
QUERIES = {
    "read": ([whole(lambda t: {"total": t["cents"].sum()})], []),
    "Q6": ([whole(q6_masked), whole(q6_gathered)], [whole(q6_masked)]),
    "Q1": ([whole(q1_masked), whole(q1_scattered)], [whole(q1_masked)]),
    "select": both(select),
    "nulls": by_store(lambda t: t["price"] * t["validity"]),
    "min and max": both(whole(min_and_max)),
    "isIn": by_store(
        lambda t: t["price"] * t["is pack size"][t["units"]],
        lambda t: t["price"] * torch.isin(t["units"], t["pack sizes"]),
    ),
    "nested when": by_store(nested_when),
    "guarded division": by_store(guarded_division),
    "product": by_store(lambda t: t["price"] * t["rate"]),
    "rounded product": by_store(lambda t: half_to_even(t["price"] * t["rate"], 10_000)),
    "quotient": by_store(lambda t: half_to_even(t["price"] * 10_000, t["rate"])),
    "sum": by_store(lambda t: t["price"]),
    "floats": by_store(lambda t: t["weight"]),
    "dense keys": (
        [dense_keys(index_add, "customer"), dense_keys(index_add, "wide customer")],
        [dense_keys(scatter_add, "wide customer")],
    ),
    "sparse products": sparse_keys("product"),
    "sparse accounts": sparse_keys("account"),
    "total": both(whole(lambda t: {"total": (t["price"] * t["rate"]).sum()})),
    "running product": both(whole(lambda t: {"total": (t["cents"] * t["percent"]).cumsum(0)})),
    "running total": both(whole(lambda t: {"total": t["cents"].cumsum(0)})),
}
LEFT_ON_CARD = {"select", "running product", "running total"}
