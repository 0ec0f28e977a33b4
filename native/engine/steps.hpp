// What the host tells the kernel that runs a formula. The formula is a list of steps, and each step
// calls one precompiled function on a chunk of neighbouring rows. kernels/formula/ has the
// functions, and says what each reads from its step's `shape` and `words`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// clang-format off

// X(name, operands, the first Interpreter that has it, function). A source has no operands, and may
// run at any time before its value is used.
#define SAFE_SYCL_SOURCE_STEPS(X) \
  X(load_u8, 0, everyday, load_column<raw::u8>) \
  X(load_i8, 0, everyday, load_column<raw::i8>) \
  X(load_u16, 0, everyday, load_column<raw::u16>) \
  X(load_i16, 0, everyday, load_column<raw::i16>) \
  X(load_u32, 0, everyday, load_column<raw::u32>) \
  X(load_i32, 0, everyday, load_column<raw::i32>) \
  X(load_u64, 0, everyday, load_column<raw::u64>) \
  X(load_i64, 0, everyday, load_column<raw::i64>) \
  X(load_128, 0, everyday, load_column<raw::i128>) \
  X(load_256, 0, without_f64, load_256) \
  X(load_bits, 0, everyday, load_bits) \
  X(constant, 0, everyday, constant) \
  X(row_index, 0, everyday, row_index) \
  X(position, 0, everyday, kept_position)

#define SAFE_SYCL_VALUE_STEPS(X) \
  X(lookup, 1, everyday, lookup) \
  X(is_in_integers, 1, everyday, is_in_integers) \
  X(is_in_f32, 1, without_f64, is_in_floats<float>) \
  X(is_in_f64, 1, whole, is_in_floats<double>) \
  X(find_64, 2, everyday, find_in_table<false>) \
  X(find_128, 2, without_f64, find_in_table<true>) \
  X(search, 3, without_f64, search_in_range) \
  X(both, 2, everyday, connective<false>) \
  X(either, 2, everyday, connective<true>) \
  X(choose, 3, everyday, choose) \
  X(coalesce, 2, everyday, coalesce) \
  X(is_null, 1, everyday, is_null) \
  X(or_null, 1, everyday, or_null) \
  X(ensure, 2, everyday, ensure) \
  X(inherit, 2, everyday, inherit) \
  X(status_of, 1, everyday, status_of) \
  X(mark, 2, everyday, mark) \
  X(fit, 1, everyday, fit_range) \
  X(refuse_floats, 1, everyday, refuse_floats) \
  X(ordered_float, 1, everyday, ordered_float) \
  X(product_of_64, 2, everyday, product_of_64) \
  X(product, 2, everyday, product) \
  X(rounded_product, 2, everyday, rounded_product) \
  X(decimal, 2, without_f64, aligned_decimal) \
  X(scale, 3, without_f64, scaled_decimal) \
  X(key_part, 2, everyday, key_part)

// A sink makes no value.
#define SAFE_SYCL_SINK_STEPS(X) \
  X(check, 1, everyday, check_rows) \
  X(filter, 1, everyday, filter) \
  X(keep_range, 1, everyday, keep_range) \
  X(keep_present, 1, everyday, keep_present) \
  X(store, 1, everyday, store_rows) \
  X(scatter, 2, everyday, scatter) \
  X(group_0, 0, everyday, place_rows) \
  X(group_1, 1, everyday, find_group<1>) \
  X(group_2, 2, without_f64, find_group<2>) \
  X(key_word, 1, without_f64, key_word) \
  X(group_wide, 0, without_f64, find_wide_group) \
  X(count, 0, everyday, count_rows) \
  X(count_present, 1, everyday, count_present) \
  X(sum_64, 1, everyday, sum_64) \
  X(sum_128, 1, everyday, sum_128) \
  X(sum_floats, 1, everyday, sum_floats) \
  X(sum_products, 2, without_f64, sum_products) \
  X(extreme, 1, everyday, extreme) \
  X(note_end, 2, everyday, note_end)

// X(rule, type, the first Interpreter that has it): the rules that are steps, with the policy
// `throwing`. Narrower integers use those of a wider type. Any other rule is computed beforehand, by
// the kernel of its single operation.
#define SAFE_SYCL_ORDERED_RULES(X, T, I) X(eq, T, I) X(ne, T, I) X(lt, T, I) X(le, T, I) \
  X(gt, T, I) X(ge, T, I) X(least, T, I) X(greatest, T, I) X(add, T, I) X(sub, T, I)
#define SAFE_SYCL_SIGNED_RULES(X, T, I) SAFE_SYCL_ORDERED_RULES(X, T, I) X(neg, T, I) X(abs, T, I)
#define SAFE_SYCL_ALL_ARITHMETIC(X, T, I) SAFE_SYCL_SIGNED_RULES(X, T, I) X(mul, T, I) X(div, T, I)
#define SAFE_SYCL_RULE_STEPS(X) \
  SAFE_SYCL_ALL_ARITHMETIC(X, i64, everyday) X(mod, i64, everyday) \
  X(div, i32, everyday) X(mod, i32, everyday) X(div, u64, without_f64) X(mod, u64, without_f64) \
  X(bit_and, u64, everyday) X(bit_or, u64, everyday) X(bit_xor, u64, everyday) \
  SAFE_SYCL_SIGNED_RULES(X, i128, everyday) X(div, i128, without_f64) X(mod, i128, without_f64) \
  SAFE_SYCL_ORDERED_RULES(X, u128, without_f64) \
  SAFE_SYCL_ALL_ARITHMETIC(X, f32, without_f64) X(convert_to_f32, i64, without_f64) \
  SAFE_SYCL_ALL_ARITHMETIC(X, f64, whole) X(convert_to_f64, i64, whole) \
  X(convert_to_f64, f32, whole) X(convert_to_f32, f64, whole)

// clang-format on

namespace safe_sycl::engine {

enum class Function : std::uint32_t {
#define SAFE_SYCL_NAME(name, ...) name,
#define SAFE_SYCL_RULE_NAME(rule, type, ...) rule##_##type,
  SAFE_SYCL_SOURCE_STEPS(SAFE_SYCL_NAME)
  // The interpreter's own source, which brings back the value that is saved in the slot `shape`.
  restore,
  SAFE_SYCL_VALUE_STEPS(SAFE_SYCL_NAME) SAFE_SYCL_SINK_STEPS(SAFE_SYCL_NAME)
      SAFE_SYCL_RULE_STEPS(SAFE_SYCL_RULE_NAME)
#undef SAFE_SYCL_NAME
#undef SAFE_SYCL_RULE_NAME
          count_of_them,
};

constexpr std::uint32_t number_of(Function function) {
  return static_cast<std::uint32_t>(function);
}

// A driver takes seconds to load an interpreter that has every function, so there are three, each
// with the functions of the one before. Some GPUs also refuse a kernel that mentions f64.
enum class Interpreter : std::uint8_t { everyday, without_f64, whole };

enum class StepKind : std::uint8_t { source, value, sink };

struct StepFacts {
  StepKind kind;
  Interpreter interpreter;
};

constexpr StepFacts facts_of(Function function) {
  using enum Interpreter;
#define SAFE_SYCL_SOURCE(name, operands, first, ...) StepFacts{StepKind::source, first},
#define SAFE_SYCL_VALUE(name, operands, first, ...) StepFacts{StepKind::value, first},
#define SAFE_SYCL_SINK(name, operands, first, ...) StepFacts{StepKind::sink, first},
#define SAFE_SYCL_RULE(rule, type, first) StepFacts{StepKind::value, first},
  constexpr std::array facts{
      SAFE_SYCL_SOURCE_STEPS(SAFE_SYCL_SOURCE) StepFacts{StepKind::source, everyday},
      SAFE_SYCL_VALUE_STEPS(SAFE_SYCL_VALUE) SAFE_SYCL_SINK_STEPS(SAFE_SYCL_SINK)
          SAFE_SYCL_RULE_STEPS(SAFE_SYCL_RULE)};
#undef SAFE_SYCL_SOURCE
#undef SAFE_SYCL_VALUE
#undef SAFE_SYCL_SINK
#undef SAFE_SYCL_RULE
  return facts.at(static_cast<std::size_t>(function));
}

inline constexpr std::uint32_t no_slot = ~std::uint32_t{0};

// The interpreter holds two values, which are a step's first and second operands. A source replaces
// either of them, and any other step's value replaces the first.
struct alignas(16) Step {
  // The interpreter's cases are the functions, and then these.
  enum Move : std::uint8_t {
    // Saves the first value in the slot `shape`.
    save = number_of(Function::count_of_them),
    first_to_second,
    // Plus a source's function, for one that replaces the first value and not the second.
    into_first,
  };

  // A compiled kernel has `shape` as a constant and `words` as parameters, so formulas that differ
  // only in their words share it.
  std::array<std::uint64_t, 4> words{};
  std::uint32_t shape = 0;
  Function function{};
  // The slot of the interpreter's saved values that holds the third operand.
  std::uint32_t third = no_slot;
  std::uint32_t padding = 0;
};

// More rows share the cost of interpreting a step, until they take too many registers.
constexpr unsigned rows_in_chunk_for(bool nvidia) { return nvidia ? 4 : 2; }

// A saved value has two words for each row, and one for their statuses.
constexpr unsigned words_in_value_for(bool nvidia) { return 2 * rows_in_chunk_for(nvidia) + 1; }

// The kernel says which runs of this many rows hold a failure, and the host finds out what it is.
inline constexpr std::uint32_t rows_in_failed_tile = 256;

// What a launch tells the host. It starts as zeros.
struct PassReport {
  std::uint32_t any_failed;
  // Some work-item stopped early, because the key index had no number for one of its keys.
  std::uint32_t any_stopped;
  // The keys that were new, whether or not the index had room for them.
  std::uint32_t new_keys;
};

// The shapes of some steps.
enum class Nulls : std::uint8_t { none, bitmap, mask };
enum class KeyPart : std::uint8_t { low_bits, high_word, null_bit };
inline constexpr std::uint32_t no_rounding = 7;
enum ScaleShape : std::uint8_t { has_factor = 8, all_narrow = 16, scales_down = 32 };
enum TableShape : std::uint16_t {
  has_sign = 32,
  holds_floats = 64,
  has_validity = 128,
  // The indexes and the table's length all fit a u32.
  has_short_indexes = 256,
};
enum ExtremeShape : std::uint8_t { may_be_wide = 1, is_unsigned = 2 };

// The bits of a byte that `status_of` makes.
inline constexpr std::uint32_t status_null = 1;
inline constexpr std::uint32_t status_failed = 2;

// Pasted functions pass everything in the PTX registers %word0, %word1 and so on. These are the
// first registers of each thing.
namespace pasted {
inline constexpr std::array<unsigned, 3> operands{0, 10, 20};
inline constexpr unsigned result = 30;
inline constexpr unsigned step = 40;
inline constexpr unsigned chunk = 50;
inline constexpr unsigned launch = 60;
inline constexpr unsigned registers = 80;
}  // namespace pasted

}  // namespace safe_sycl::engine
