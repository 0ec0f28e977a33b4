// The format in which TypeScript hands work to native code. `npm run generate` turns the enums and
// structs of this file into lib/program/format.ts, so each is stated here alone. A struct travels
// as one number for each of its fields, which is why every field has 64 bits.
//
// A program is a list of instructions. Each makes one value for every row, and names its operands
// (`a`, `b`, `c`) by the position of the earlier instruction that made them. In a row, a value is
// present, null or failed. Unless an operation says otherwise, it takes over the failure of its
// first failed operand, and is otherwise null if any operand is. A failure does nothing until it
// reaches a sink, so a branch that is not taken raises none. Conditions are u8 values of 0 or 1.
#pragma once

#include <cstdint>

#include "operations.hpp"

namespace safe_sycl::engine {

inline constexpr std::int64_t none = -1;
inline constexpr std::int64_t most_instructions = 16384;
inline constexpr std::int64_t most_digits = 38;
inline constexpr std::int64_t exact_total_bytes = 64;

enum class Op : std::int64_t {
  // Input `column`, null where the bitmap input `validity` has a clear bit. A segment may leave the
  // bitmap out.
  load,
  // As load, but `validity` has a byte for each row, and 0 is null.
  load_masked,
  // As load, of a bitmap, as a condition.
  load_bits,
  // As load, of 256-bit integers, as i128. One of more than `digits` digits fails.
  load_wide,
  // The same in every row: `word0` to `word3` hold its bits, 32 each, lowest first.
  constant,
  // Null in every row.
  null,
  // The row's position, counted from ExecutionRecord::first_row, as i64.
  row_index,
  // Element `a`, of any integer type, of the table `column`, which may have a `validity` bitmap.
  lookup,
  // Whether `a` is in the table `column`, which has the type of `a` and ascends.
  is_in,

  // `rule`, at the type of `a`, with `policy` and `rounding`. Under `checked` a failure is null,
  // and under `overflowing` it sets the row's bit in the output `column`. If `low` and `high` name
  // constants, they bound the result and the operands of its type.
  apply,
  // `rule` (add, sub, mod, least, greatest or a comparison) on two i128 values, exactly, once `a`
  // has been multiplied by 10^shift, or `b` by 10^-shift. A number must fit `digits`.
  decimal,
  // a * b / c * 10^shift on i128 values, rounded once, within `digits`. `b` and `c` are optional.
  // With no `rounding`, a remainder fails.
  scale,
  // The float nearest to the i128 `a` over 10^shift.
  decimal_to_float,
  // The float `a` times 10^shift as an i128, with `rounding` and `digits` as for scale.
  float_to_decimal,

  // SQL's AND. Where `a` is false, `b` does not count.
  both,
  // SQL's OR. Where `a` is true, `b` does not count.
  either,
  // `b` where `a` is true, and `c` where it is false or null. The other does not count.
  choose,
  // `a`, or `b` where `a` is null. Elsewhere `b` does not count.
  coalesce,
  // A condition that is never null.
  is_null,
  // `a`, and null where it failed.
  or_null,
  // `a`. It fails where `a` is present and the condition `b` is false or null.
  ensure,

  // The sum of `a` over the rows kept so far, apart for each value of the optional `b`. It must fit
  // the type, and `digits` if given. A null adds nothing and stays null. A failure reports the sum
  // before the row and then `a` as its operands.
  cumsum,
  // `a` in the row kept before this one, likewise apart for each `b`; null in the first.
  previous,

  // Sinks. In a row, the first sink whose operand failed raises that failure, and the row then
  // reaches no sink at all.

  // Keeps the rows where `a` is true. Later sinks raise nothing for the others.
  filter,
  // Only raises.
  check,
  // Writes the kept rows of `a` to the output `column`, 0 for a null, and to the output bitmap
  // `validity`, if given, whether each is present.
  store,
  // As store, of a condition, to a bitmap.
  store_bits,
  // Totals are made for each combination of keys, which come out ascending with null last. If the
  // u32 table `column` is given, the u32 key k comes out, and is ordered, as its element k.
  key,
  // An i128, within `digits` if given, or for floats the f32 or f64 that `type` names. A float that
  // is not finite fails its row, as it does in dot and mean.
  sum,
  // The sum of integers with no limit: two's complement in `exact_total_bytes`. Takes no keys.
  exact_sum,
  // As sum, of the products of the floats `a` and `b`. Takes no keys.
  dot,
  // As exact_sum, of the products of the integers `a` and `b`.
  exact_dot,
  // An f64, or for integers an i128: the mean times 10^shift, with `rounding`, within `digits`.
  mean,
  // A NaN fails its row, here and in max.
  min,
  max,
  // The rows where `a` is present, or with no `a` all kept rows, as i64.
  count,
};

struct Instruction {
  Op op = Op::load;
  // Of the result. A sink other than a total has its operand's.
  Type type = Type::u8;
  std::int64_t a = none;
  std::int64_t b = none;
  std::int64_t c = none;
  std::int64_t rule = none;
  Policy policy = Policy::throwing;
  // A safe_numbers::rounding.
  std::int64_t rounding = none;
  std::int64_t low = none;
  std::int64_t high = none;
  std::int64_t shift = 0;
  std::int64_t digits = none;
  std::int64_t column = none;
  std::int64_t validity = none;
  std::int64_t word0 = 0;
  std::int64_t word1 = 0;
  std::int64_t word2 = 0;
  std::int64_t word3 = 0;
};

// What became of one total in one group.
enum class TotalState : std::int64_t {
  present,
  // There was nothing to fold.
  null,
  overflow,
  underflow,
};

// Bits that say what a job does with a region of memory.
enum class Access : std::int64_t {
  read = 1,
  written = 2,
  // Its pages have never been touched.
  fresh = 4,
};

// A job's numbers start with one of these for each of its memories.
struct RegionRecord {
  std::int64_t bytes = 0;
  std::int64_t access = 0;
};

// One run of a program. After it come the instructions, an OutputRecord for each output, and for
// each segment a SegmentRecord and then an InputRecord for each input.
struct ExecutionRecord {
  std::int64_t instructions = 0;
  std::int64_t inputs = 0;
  std::int64_t outputs = 0;
  std::int64_t segments = 0;
  std::int64_t first_row = 0;
  // If 1, every failing row is reported and left out. Otherwise the first ends the job.
  std::int64_t skip_failures = 0;
  // Where totals and running values carry over from one batch to the next, if anywhere.
  std::int64_t carry = none;
  // If 0, more batches follow, and no totals are given yet.
  std::int64_t last = 1;
};

// An output has room for the rows of all the segments, end to end.
struct OutputRecord {
  std::int64_t region = none;
};

// A run of rows whose inputs are each contiguous.
struct SegmentRecord {
  std::int64_t rows = 0;
};

struct InputRecord {
  std::int64_t region = none;
  // The first element, or bit, to use.
  std::int64_t start = 0;
  // How many there are from there on: at least the segment's rows, or all of a table.
  std::int64_t length = 0;
};

}  // namespace safe_sycl::engine
