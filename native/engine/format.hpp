// The format in which TypeScript hands work to native code. `npm run generate` turns the enums and
// structs of this file into lib/program/format.ts, so each is stated here alone. A struct travels
// as one number for each of its fields, which is why every field has 64 bits.
//
// A program is a list of instructions. Each makes one value for every row, and names its operands
// (`a`, `b`, `c`) by the position of the earlier instruction that made them. In a row, a value is
// present, null or failed. Unless an operation says otherwise, it takes over the failure of its
// first failed operand, and is otherwise null if any operand is. A failure does nothing until it
// reaches a sink, so a branch that is not taken raises none. Conditions are u8 values of 0 or 1.
// opcodes.hpp says what each instruction does.
#pragma once

#include <cstdint>

#include "opcodes.hpp"
#include "operations.hpp"

namespace safe_sycl::engine {

inline constexpr std::int64_t none = -1;
inline constexpr std::int64_t most_instructions = 16384;
// A job that skips its failing rows describes at most this many of them, and counts the rest.
inline constexpr std::int64_t most_failures = 262144;
inline constexpr std::int64_t most_digits = 38;
inline constexpr std::int64_t exact_total_bytes = 64;
// A sort or an index takes at most this many rows, so that one u32 is left over to mean no row.
inline constexpr std::int64_t most_keyed_rows = 4294967294;
// The size of the table that index_table.hpp describes.
inline constexpr std::int64_t index_header_words = 8;
inline constexpr std::int64_t index_slots_per_key = 3;
inline constexpr std::int64_t index_spare_slots = 1024;

struct Instruction {
  Op op = Op::load;
  // The type of the result. A sink other than a total has the type of its operand.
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
  // The region is a new array, whose pages may not have been touched yet.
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
  // If 1, every failing row is left out. Otherwise the first ends the job.
  std::int64_t skip_failures = 0;
  // Where totals and running values carry over from one batch to the next, if anywhere.
  std::int64_t carry = none;
  // If 0, more batches follow, and no totals are given yet.
  std::int64_t last = 1;
  // If 1, the job's ending says which devices and routes ran the program, and for how long.
  std::int64_t timed = 0;
  // If 0, a device that could compile the program only interprets it.
  std::int64_t compiles = 1;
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

// A stable sort of rows by their keys. Nulls come last, -0 ties with 0, and NaN is the greatest
// float. After it comes a KeyRecord for each key. Each array is a region, and may be left out.
struct SortRecord {
  std::int64_t rows = 0;
  std::int64_t keys = 0;
  // Gets the position of each row in sorted order, as u32, or of only as many as it has room for.
  std::int64_t order = none;
  // Gets a u32 for each row: how many rows with the same first key sort before it.
  std::int64_t ranks = none;
  std::int64_t timed = 0;
};

// Numbers the different keys from 0, in the order of their first rows, and counts them. Null is a
// key, -0 is 0, and all NaNs are one. Its keys and arrays are given as those of a sort are.
struct IndexRecord {
  std::int64_t rows = 0;
  std::int64_t keys = 0;
  // Gets the number of each row's key, as u32.
  std::int64_t numbers = none;
  // Gets a byte for each row, which is 1 for the first row of each key and otherwise 0.
  std::int64_t firsts = none;
  // An i64 for each row, from element `positions_start` on. The row's byte then goes to that
  // position less `first_row`, and the other bytes of `firsts` are 0.
  std::int64_t positions = none;
  std::int64_t positions_start = 0;
  std::int64_t first_row = 0;
  // Gets the table that `find` probes. The keys are an integer, or a u32 and an integer, and have
  // no validity.
  std::int64_t table = none;
  // Where the keys are remembered from one job to the next. Only `firsts` can then be asked for.
  std::int64_t carry = none;
  std::int64_t timed = 0;
};

struct KeyRecord {
  Type type = Type::u8;
  std::int64_t descending = 0;
  // The regions of its values and its validity bitmap, and the first element or bit of each.
  std::int64_t region = none;
  std::int64_t start = 0;
  std::int64_t validity = none;
  std::int64_t validity_start = 0;
};

}  // namespace safe_sycl::engine
