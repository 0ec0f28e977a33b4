// Reads and writes values whose type is known only at run time.
#pragma once

#include <cstdint>

#include "../engine/float_parts.hpp"
#include "../engine/program.hpp"
#include "../engine/stepwise.hpp"
#include "chunk.hpp"

namespace safe_numbers::builtin {

template <class T>
SAFE_NUMBERS_INLINE T* at_address(std::uint64_t address) {
  return reinterpret_cast<typename sycl::decorated_global_ptr<T>::pointer>(address);
}

template <class T>
using global_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

// Most rows change nothing, and a load is much cheaper than an atomic that all of them want.
SAFE_NUMBERS_INLINE void raise_to(std::uint64_t& word, std::uint64_t value) {
  if (word < value) global_atomic<std::uint64_t>(word).fetch_max(value);
}

SAFE_NUMBERS_INLINE void add_to(std::uint64_t& word, std::uint64_t term) {
  if (term != 0) global_atomic<std::uint64_t>(word).fetch_add(term);
}

// Calls visit(T{}) with the integer type of that number, or for a float the unsigned one of its
// size.
template <class Visit>
SAFE_NUMBERS_INLINE auto with_integer(Type type, Visit visit) {
  switch (type) {
    case Type::u8:
      return visit(raw::u8{});
    case Type::i8:
      return visit(raw::i8{});
    case Type::u16:
      return visit(raw::u16{});
    case Type::i16:
      return visit(raw::i16{});
    case Type::u32:
    case Type::f32:
      return visit(raw::u32{});
    case Type::i32:
      return visit(raw::i32{});
    case Type::u64:
    case Type::f64:
      return visit(raw::u64{});
    case Type::i64:
      return visit(raw::i64{});
    case Type::u128:
      return visit(raw::u128{});
    case Type::i128:
      break;
  }
  return visit(raw::i128{});
}

// Any value is held as 128 bits: an integer extended by its sign, and a float as its own bits.
using any_value = raw::u128;

inline any_value read_value(std::uint64_t address, Type type, std::uint64_t index) {
  return with_integer(
      type, [&]<class T>(T /*type*/) { return any_value{at_address<T>(address)[index]}; });
}

inline void write_value(std::uint64_t address, Type type, std::uint64_t index, any_value value) {
  with_integer(type,
               [&]<class T>(T /*type*/) { at_address<T>(address)[index] = static_cast<T>(value); });
}

inline bool bit_in(const DeviceInput& bitmap, std::uint64_t index) {
  const std::uint64_t bit = bitmap.start + index;
  return (at_address<std::uint8_t>(bitmap.address)[bit / 8] >> bit % 8 & 1) != 0;
}

inline FloatParts float_parts(any_value value, Type type) {
  return type == Type::f32 ? parts_of_bits<float>(static_cast<std::uint32_t>(value.low))
                           : parts_of_bits<double>(value.low);
}

// An unsigned number of the type's width that orders as the values do, with -0 below +0.
inline any_value order_key(any_value value, Type type) {
  return with_integer(type, [&]<class T>(T /*type*/) {
    using Bits = unsigned_t<T>;
    const auto bits = static_cast<Bits>(value);
    const auto top = static_cast<Bits>(Bits{1} << (bits_of<T> - 1));
    if (!is_float(type)) return any_value{static_cast<Bits>(is_signed<T> ? bits ^ top : bits)};
    return any_value{static_cast<Bits>(bits >= top ? ~bits : bits ^ top)};
  });
}

// One row of a piece.
struct row_of {
  const PlacedInstruction* program;
  std::uint64_t index;

  row_of(in<std::uint64_t> words, std::uint64_t row)
      : program(reinterpret_cast<const PlacedInstruction*>(words.data())), index(row) {}

  [[nodiscard]] Type type(std::int64_t of) const { return program[of].instruction.type; }

  [[nodiscard]] any_value value(std::int64_t of) const {
    const PlacedInstruction& placed = program[of];
    if (placed.data != 0) return read_value(placed.data, placed.instruction.type, index);
    return with_integer(placed.instruction.type, [&]<class T>(T /*type*/) {
      return any_value{static_cast<T>(constant_bits(placed.instruction))};
    });
  }

  [[nodiscard]] Status status(std::int64_t of) const {
    if (of == none) return present;
    if (program[of].status != 0) return at_address<Status>(program[of].status)[index];
    return program[of].instruction.op == Op::null ? null : present;
  }

  // The failure of the first operand that has one, or else null if any is.
  [[nodiscard]] Status inherited(const Instruction& instruction) const {
    const auto merge = [](Status x, Status y) { return x >= first_failure || x > y ? x : y; };
    return merge(merge(status(instruction.a), status(instruction.b)), status(instruction.c));
  }

  void set_status(const PlacedInstruction& placed, Status status) const {
    if (placed.status != 0) at_address<Status>(placed.status)[index] = status;
  }

  void set(const PlacedInstruction& placed, any_value value, Status status) const {
    write_value(placed.data, placed.instruction.type, index, value);
    set_status(placed, status);
  }
};

// A device needs to know only that a row has failed, since the host then works out where.
constexpr Status failed_if(bool fails, Status status) {
  return fails && status == present ? first_failure : status;
}

}  // namespace safe_numbers::builtin
