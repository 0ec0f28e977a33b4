// The two tables that say what an instruction can be: one of opcodes and one of totals. The enum
// Op, the properties of each opcode and their TypeScript all follow from these rows, whose order
// means nothing. A switch over Op lists every case and has no default, so that it fails to compile
// until it handles a new row.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// clang-format off

// X(name, fewest operands, most operands, properties). A name in backquotes is a field of the
// Instruction, and the operands are `a`, `b` and `c`, in that order.
#define SAFE_SYCL_OPCODES(X) \
  /* The input `column`, null where the bitmap input `validity` has a clear bit. A segment may
     leave the bitmap out. */ \
  X(load, 0, 0, loads) \
  /* As load, but `validity` has a byte for each row, and 0 means null. */ \
  X(load_masked, 0, 0, loads) \
  /* As load, but the input is a bitmap, which gives a condition. */ \
  X(load_bits, 0, 0, loads) \
  /* As load, but 256-bit integers are read as i128. One of more than `digits` digits fails. */ \
  X(load_wide, 0, 0, loads) \
  /* The same value in every row: `word0` to `word3` hold its bits, 32 each, lowest first. */ \
  X(constant, 0, 0, plain) \
  /* Null in every row. */ \
  X(null, 0, 0, makes_nulls) \
  /* The row's position, counted from ExecutionRecord::first_row, as i64. */ \
  X(row_index, 0, 0, plain) \
  /* Element `a` of the table `column`, which may have a `validity` bitmap. `a` is any integer. */ \
  X(lookup, 1, 1, reads_table) \
  /* Whether `a` is in the table `column`, which has the type of `a` and ascends. */ \
  X(is_in, 1, 1, reads_table) \
  /* The number, as u32, of the key [a] or [b, a] in the table `column` that an index made, or null
     if it is absent. `a` is an integer of the type that the index had, and `b` is a u32. */ \
  X(find, 1, 2, reads_table | makes_nulls) \
  /* The position, as u32, of the last element at or below `a` in the table `column`, from position
     `b` up to but not including `c`. It is null if there is none. The table has the type of `a`,
     and ascends between those two u32s. A `c` beyond the table counts as its end. */ \
  X(search, 3, 3, reads_table | makes_nulls) \
  \
  /* `rule`, at the type of `a`, with `policy` and `rounding`. Under `checked` a failure is null,
     and under `overflowing` it sets the row's bit in the output `column`. If `low` and `high` name
     constants, they bound the result and the operands of its type. */ \
  X(apply, 1, 3, plain) \
  /* `rule` (add, sub, mod, least, greatest or a comparison) on two i128 values, exactly, once `a`
     has been multiplied by 10^shift, or `b` by 10^-shift. A number must fit `digits`. */ \
  X(decimal, 2, 2, on_decimals) \
  /* a * b / c * 10^shift on i128 values, rounded once, within `digits`. Either of `b` and `c` may
     be left out. With no `rounding`, a remainder fails. */ \
  X(scale, 1, 3, on_decimals) \
  /* The float nearest to the i128 `a` over 10^shift. */ \
  X(decimal_to_float, 1, 1, on_decimals) \
  /* The float `a` times 10^shift as an i128, with `rounding` and `digits` as for scale. A float
     that is the nearest to a decimal of at most shift + 1 places counts as that decimal. */ \
  X(float_to_decimal, 1, 1, on_decimals) \
  \
  /* SQL's AND. Where `a` is false, a null or a failure in `b` is ignored. */ \
  X(both, 2, 2, plain) \
  /* SQL's OR. Where `a` is true, a null or a failure in `b` is ignored. */ \
  X(either, 2, 2, plain) \
  /* `b` where `a` is true, and `c` where it is false or null. The other branch is ignored. */ \
  X(choose, 3, 3, plain) \
  /* `a`, or `b` where `a` is null. Elsewhere `b` is ignored. */ \
  X(coalesce, 2, 2, plain) \
  /* Whether `a` is null. The condition itself is never null. */ \
  X(is_null, 1, 1, plain) \
  /* `a`, and null where it failed. */ \
  X(or_null, 1, 1, makes_nulls) \
  /* `a`. It fails where `a` is present and the condition `b` is false or null, and then reports
     the list `c`, which has no other effect. */ \
  X(ensure, 2, 3, plain) \
  /* Joins two lists, where any other value is a list of one. It has the type u8 but no value of its
     own, and is never null. It takes over the failures of its operands. */ \
  X(pair, 2, 2, plain) \
  \
  /* The sum of `a` over the rows kept so far, apart for each combination of the keys in the list
     `b`, if that is given. It must fit the type, and `digits` if given. A null adds nothing and
     stays null. A failure reports the sum before the row and then `a` as its operands. Once a kept
     row has failed, all later rows of its group take over that failure, or those of every group if
     it was `b` that failed. */ \
  X(cumsum, 1, 2, sequential) \
  /* `a` in the row kept before this one, likewise apart for each `b`. It is null in the first.
     A row whose operand failed fails, and so does the next row that could belong to its group. */ \
  X(previous, 1, 2, sequential | makes_nulls) \
  \
  /* Keeps the rows where `a` is true. Later sinks raise nothing for the others. */ \
  X(filter, 1, 1, sink) \
  /* Raises the failures of `a`, and does nothing else. */ \
  X(check, 1, 1, sink) \
  /* Writes the kept rows of `a` to the output `column`, 0 for a null, and to the output bitmap
     `validity`, if given, whether each is present. */ \
  X(store, 1, 1, sink) \
  /* As store, but the condition `a` is written to a bitmap. */ \
  X(store_bits, 1, 1, sink) \
  /* Totals are made for each combination of keys, which come out ascending with null last. If the
     u32 table `column` is given, the u32 key k comes out, and is ordered, as its element k. */ \
  X(key, 1, 1, sink)

// X(name, fewest operands, most operands, properties, family). Every total is a sink, and skips
// nulls. The family, a template in engine/totals/, says how it starts, adds, merges and finishes.
#define SAFE_SYCL_TOTALS(X) \
  /* An i128, within `digits` if given, or for floats the f32 or f64 that `type` names. */ \
  X(sum, 1, 1, takes_keys | refuses_non_finite, Sum) \
  /* The sum of integers. */ \
  X(exact_sum, 1, 1, has_no_limit, Sum) \
  /* An f64, or for integers an i128: the mean times 10^shift, with `rounding`, within `digits`. */ \
  X(mean, 1, 1, takes_keys | needs_count | refuses_non_finite, Sum) \
  /* The sum of the products of the floats `a` and `b`, as the f32 or f64 that `type` names. */ \
  X(dot, 2, 2, refuses_bad_products, Dot) \
  /* The sum of the products of the integers `a` and `b`. */ \
  X(exact_dot, 2, 2, has_no_limit, Dot) \
  /* The least and the greatest value, with -0 below +0. */ \
  X(min, 1, 1, takes_keys | refuses_nan, Least) \
  X(max, 1, 1, takes_keys | refuses_nan, Greatest) \
  /* The value of `a` in the row with the least, and the greatest, `b`. */ \
  X(first, 2, 2, takes_keys | takes_position, First) \
  X(last, 2, 2, takes_keys | takes_position, Last) \
  /* The number of rows where `a` is present, or with no `a` of all kept rows, as i64. */ \
  X(count, 0, 1, takes_keys, Count)

// clang-format on

// The labels of all the totals, for a switch that treats them alike or reads their rows.
#define SAFE_SYCL_CASE_OF(name, ...) case Op::name:
#define SAFE_SYCL_TOTAL_CASES SAFE_SYCL_TOTALS(SAFE_SYCL_CASE_OF)

namespace safe_sycl::engine {

enum class Op : std::int64_t {
#define SAFE_SYCL_NAME(name, ...) name,
  SAFE_SYCL_OPCODES(SAFE_SYCL_NAME) SAFE_SYCL_TOTALS(SAFE_SYCL_NAME)
#undef SAFE_SYCL_NAME
};

struct OpRow {
  enum Property : std::uint32_t {
    plain = 0,
    // It reads the input `column` at the row in hand.
    loads = 1U << 0,
    // It reads the input `column` at positions that the data chooses.
    reads_table = 1U << 1,
    // It is computed by engine/decimal.hpp.
    on_decimals = 1U << 2,
    // Its value can be null although no operand is.
    makes_nulls = 1U << 3,
    // Its value in a row depends on the rows before it.
    sequential = 1U << 4,
    // It makes no value, and raises its operands' failures. In a row, the first sink whose operand
    // failed raises that failure, and the row then reaches no sink at all.
    sink = 1U << 5,
    // It is a row of the table of totals. The properties below are for those alone.
    total = 1U << 6,
    // It can be made for each group, as well as for all the rows.
    takes_keys = 1U << 7,
    // Each of these names the floats that fail their row: a NaN, a NaN or an infinity, or two
    // operands whose product fails.
    refuses_nan = 1U << 8,
    refuses_non_finite = 1U << 9,
    refuses_bad_products = 1U << 10,
    // Its result is an integer of `exact_total_bytes`, in two's complement, whatever `type` says.
    has_no_limit = 1U << 11,
    // Its result depends on the number of values. Other totals may be told 1 for any number but 0.
    needs_count = 1U << 12,
    // Its operand `b` is a row_index, and not a second value of the type of `a`.
    takes_position = 1U << 13,
  };

  std::uint32_t fewest_operands;
  std::uint32_t most_operands;
  std::uint32_t properties;
};

inline constexpr auto op_rows = [] {
  using enum OpRow::Property;
#define SAFE_SYCL_OPCODE(name, fewest, most, properties) OpRow{fewest, most, properties},
#define SAFE_SYCL_TOTAL(name, fewest, most, properties, ...) \
  OpRow{fewest, most, sink | total | properties},
  return std::array{SAFE_SYCL_OPCODES(SAFE_SYCL_OPCODE) SAFE_SYCL_TOTALS(SAFE_SYCL_TOTAL)};
#undef SAFE_SYCL_OPCODE
#undef SAFE_SYCL_TOTAL
}();

constexpr const OpRow& op_row(Op op) { return op_rows[static_cast<std::size_t>(op)]; }

// Whether the opcode's row has any of the properties.
constexpr bool has_property(Op op, std::uint32_t properties) {
  return (op_row(op).properties & properties) != 0;
}

constexpr bool is_load(Op op) { return has_property(op, OpRow::loads); }
constexpr bool is_running(Op op) { return has_property(op, OpRow::sequential); }
constexpr bool is_sink(Op op) { return has_property(op, OpRow::sink); }
constexpr bool is_total(Op op) { return has_property(op, OpRow::total); }
constexpr bool refuses_floats(Op op) {
  return has_property(op,
                      OpRow::refuses_nan | OpRow::refuses_non_finite | OpRow::refuses_bad_products);
}

}  // namespace safe_sycl::engine
