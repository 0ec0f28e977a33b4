// Loops over a formula's steps and calls their functions, as engine/steps.hpp describes.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "pass.hpp"

namespace safe_numbers::builtin {

// One work-item's saved values. Those of neighbouring work-items lie side by side.
struct SavedValues {
  using Words = std::array<std::uint64_t, words_in_value_for(on_nvidia)>;

  std::uint64_t* first;
  std::uint64_t items;

  [[nodiscard]] SAFE_NUMBERS_INLINE Value read(std::uint32_t slot) const {
    Words words;
#pragma unroll
    for (unsigned w = 0; w < words.size(); ++w) words[w] = first[(slot * words.size() + w) * items];
    return std::bit_cast<Value>(words);
  }

  SAFE_NUMBERS_INLINE void write(std::uint32_t slot, const Value& value) const {
    const auto words = std::bit_cast<Words>(value);
#pragma unroll
    for (unsigned w = 0; w < words.size(); ++w) first[(slot * words.size() + w) * items] = words[w];
  }
};

template <Interpreter Which>
struct interpreter {
  SAFE_NUMBERS_INLINE static void run(Launch launch, Chunk& chunk, in<std::uint64_t> code,
                                      inout<std::uint64_t> memory) {
    const auto* const steps = at_address<Step>(address_of(code.data()));
    const auto count = static_cast<std::uint32_t>(code.size() * 8 / sizeof(Step));
    Value first{};
    Value second{};
    std::uint32_t function = count != 0 ? number_of(steps[0].function) : 0;
#pragma nounroll
    for (std::uint32_t at = 0; at < count && chunk.kept != 0; ++at) {
#ifdef __NVPTX__
      // Unless these are hidden, whatever any step works out from them is kept in registers for
      // all.
      asm("" : "+r"(chunk.index), "+r"(launch.item), "+r"(launch.items));
#endif
      const Step& step = steps[at];
      const SavedValues saved{memory.data() + launch.item, launch.items};
      const Given in{step, launch, chunk, first, second, second};
      const auto third = [&](unsigned operands) {
        return operands == 3 && step.third != no_slot ? saved.read(step.third) : Value{};
      };
      const auto restore = [&](const Given& /*in*/) { return saved.read(step.shape); };
      // The next step's function is read ahead, so that its jump need not wait for memory.
      switch (std::exchange(function, number_of(steps[std::min(at + 1, count - 1)].function))) {
#define SAFE_SYCL_CASE(offset, name, ...)                                     \
  case (offset) + number_of(Function::name):                                  \
    if constexpr (facts_of(Function::name).interpreter <= Which) __VA_ARGS__; \
    break;
#define SAFE_SYCL_SOURCE(name, operands, in_which, run) \
  SAFE_SYCL_CASE(0, name, second = run(in)) SAFE_SYCL_CASE(Step::into_first, name, first = run(in))
#define SAFE_SYCL_VALUE(name, operands, in_which, run) \
  SAFE_SYCL_CASE(0, name, first = run({step, launch, chunk, first, second, third(operands)}))
#define SAFE_SYCL_SINK(name, operands, in_which, run) SAFE_SYCL_CASE(0, name, run(in))
#define SAFE_SYCL_RULE(rule, type, in_which) \
  SAFE_SYCL_CASE(0, rule##_##type, first = rows::rule::at<applied, raw::type>::run(in))
        SAFE_SYCL_SOURCE_STEPS(SAFE_SYCL_SOURCE)
        SAFE_SYCL_SOURCE(restore, 0, everyday, restore)
        SAFE_SYCL_VALUE_STEPS(SAFE_SYCL_VALUE)
        SAFE_SYCL_SINK_STEPS(SAFE_SYCL_SINK)
        SAFE_SYCL_RULE_STEPS(SAFE_SYCL_RULE)
        case Step::save:
          saved.write(step.shape, first);
          break;
        case Step::first_to_second:
          second = first;
          break;
        default:
          __builtin_unreachable();
      }
    }
  }
};

}  // namespace safe_numbers::builtin
