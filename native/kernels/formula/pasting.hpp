// The PTX from which device/formula/paste.cpp makes a kernel for one formula: a pass with a gap for
// its steps, and each step's function. Those have no parameters. They read and write the registers
// that engine/steps.hpp names, so that their bodies can be pasted as they are.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "pass.hpp"

namespace safe_numbers::builtin {

#ifdef __NVPTX__

template <class T>
using WordsOf = std::array<std::uint64_t, sizeof(T) / sizeof(std::uint64_t)>;

template <int Register>
SAFE_NUMBERS_INLINE std::uint64_t read_register() {
  std::uint64_t word = 0;
  asm volatile("mov.b64 %0, %%word%1;" : "=l"(word) : "n"(Register));
  return word;
}

template <int Register>
SAFE_NUMBERS_INLINE void write_register(std::uint64_t word) {
  asm volatile("mov.b64 %%word%1, %0;" ::"l"(word), "n"(Register));
}

// The optimiser would compare the halves of a word as words, with twice the instructions.
SAFE_NUMBERS_INLINE Chunk in_halves(const Chunk& chunk) {
  auto halves = std::bit_cast<std::array<std::uint32_t, sizeof chunk / 4>>(chunk);
#pragma unroll
  for (std::uint32_t& half : halves) asm("" : "+r"(half));
  return std::bit_cast<Chunk>(halves);
}

template <class T, int First>
SAFE_NUMBERS_INLINE T read_registers() {
  return [&]<int... W>(std::integer_sequence<int, W...>) {
    return std::bit_cast<T>(WordsOf<T>{read_register<First + W>()...});
  }(std::make_integer_sequence<int, std::tuple_size_v<WordsOf<T>>>{});
}

template <int First, class T>
SAFE_NUMBERS_INLINE void write_registers(const T& value) {
  [&]<int... W>(std::integer_sequence<int, W...>) {
    (write_register<First + W>(std::bit_cast<WordsOf<T>>(value)[W]), ...);
  }(std::make_integer_sequence<int, std::tuple_size_v<WordsOf<T>>>{});
}

static_assert(pasted::chunk + sizeof(Chunk) / 8 <= pasted::launch &&
              pasted::launch + sizeof(Launch) / 8 <= pasted::registers);

template <int Number, unsigned Operands, auto Run>
[[gnu::noinline]] void pasted_step() {
  const auto step = read_registers<Step, pasted::step>();
  const auto launch = read_registers<Launch, pasted::launch>();
  Chunk chunk = in_halves(read_registers<Chunk, pasted::chunk>());
  const Value a = Operands > 0 ? read_registers<Value, pasted::operands[0]>() : Value{};
  const Value b = Operands > 1 ? read_registers<Value, pasted::operands[1]>() : Value{};
  const Value c = Operands > 2 ? read_registers<Value, pasted::operands[2]>() : Value{};
  const Given in{step, launch, chunk, a, b, c};
  if constexpr (std::is_void_v<decltype(Run(in))>) {
    Run(in);
    write_registers<pasted::chunk>(chunk);
  } else {
    write_registers<pasted::result>(Run(in));
  }
}

// The call of this function is the gap. It mentions every step, to bring them into the module.
[[gnu::noinline]] static void pasted_steps() {
#define SAFE_SYCL_MENTION(name, operands, first, function) \
  pasted_step<static_cast<int>(Function::name), operands, function>();
#define SAFE_SYCL_MENTION_RULE(rule, type, first)                                         \
  SAFE_SYCL_MENTION(rule##_##type, (rows::rule::at<applied, raw::type>::operands), first, \
                    (rows::rule::at<applied, raw::type>::run))
  SAFE_SYCL_SOURCE_STEPS(SAFE_SYCL_MENTION)
  SAFE_SYCL_VALUE_STEPS(SAFE_SYCL_MENTION)
  SAFE_SYCL_SINK_STEPS(SAFE_SYCL_MENTION)
  SAFE_SYCL_RULE_STEPS(SAFE_SYCL_MENTION_RULE)
}

#endif

// Other devices never launch it.
struct gap_for_steps {
  SAFE_NUMBERS_INLINE static void run([[maybe_unused]] const Launch& launch,
                                      [[maybe_unused]] Chunk& chunk, in<std::uint64_t> /*code*/,
                                      inout<std::uint64_t> /*saved*/) {
#ifdef __NVPTX__
    write_registers<pasted::launch>(launch);
    write_registers<pasted::chunk>(chunk);
    pasted_steps();
    chunk = read_registers<Chunk, pasted::chunk>();
#endif
  }
};

}  // namespace safe_numbers::builtin
