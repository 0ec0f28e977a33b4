// Reads the launch form and the parameters off an author's function or functor.
#pragma once

#include <array>
#include <cstddef>
#include <safe_numbers/kernel/abi.hpp>
#include <safe_numbers/kernel/parameters.hpp>
#include <type_traits>
#include <utility>

namespace safe_numbers::detail {

enum class launch_form : std::uint8_t { single_task, range, nd_range };

template <launch_form Form, int Dimensions, class... Parameters>
struct kernel_shape {
  static constexpr launch_form form = Form;
  static constexpr int dimensions = Dimensions;
  static constexpr bool has_local = (parameter<Parameters>::is_local || ...);
  static constexpr std::array<parameter_info, sizeof...(Parameters)> parameters{
      parameter<Parameters>::info...};
  static_assert(!has_local || Form == launch_form::nd_range,
                "local<T> needs work-groups: make the kernel's first parameter a sycl::nd_item");

  // Where each parameter's words start; the last entry is the total.
  static constexpr auto starts = [] {
    std::array<std::size_t, sizeof...(Parameters) + 1> word{abi::header_words,
                                                            parameter<Parameters>::words...};
    for (std::size_t i = 1; i < word.size(); ++i) word[i] += word[i - 1];
    return word;
  }();

  // Calls visit(length) for each array in global memory.
  template <class Visit>
  SAFE_NUMBERS_INLINE static void for_each_length(const std::uint64_t* words, Visit visit) {
    visit_lengths<parameter<Parameters>::is_global...>(words, visit);
  }

  template <class Visit>
  SAFE_NUMBERS_INLINE static void for_each_input_length(const std::uint64_t* words, Visit visit) {
    visit_lengths<is_input<Parameters>...>(words, visit);
  }

  // Calls visit(address) for element `i` of each `in` and `inout` array.
  template <class Visit>
  SAFE_NUMBERS_INLINE static void for_each_read_element(const std::uint64_t* words,
                                                        [[maybe_unused]] std::size_t i,
                                                        [[maybe_unused]] Visit visit) {
    [[maybe_unused]] const std::uint64_t* word = words + abi::header_words;
    ((is_read<Parameters> ? visit(word[0] + i * parameter<Parameters>::info.bytes) : void(),
      word += parameter<Parameters>::words),
     ...);
  }

  template <class Body, class... Item>
  SAFE_NUMBERS_INLINE static void call(const std::uint64_t* words, char* local_memory,
                                       Item... item) {
    call_with<Body>(std::index_sequence_for<Parameters...>{}, words, local_memory, item...);
  }

 private:
  template <bool... Wanted, class Visit>
  SAFE_NUMBERS_INLINE static void visit_lengths(const std::uint64_t* words,
                                                [[maybe_unused]] Visit visit) {
    [[maybe_unused]] const std::uint64_t* word = words + abi::header_words;
    ((Wanted ? visit(word[1]) : void(), word += parameter<Parameters>::words), ...);
  }

  template <class Body, std::size_t... I, class... Item>
  SAFE_NUMBERS_INLINE static void call_with(std::index_sequence<I...> /*positions*/,
                                            [[maybe_unused]] const std::uint64_t* words,
                                            [[maybe_unused]] char* local_memory, Item... item) {
    [[clang::always_inline]] Body::get()(
        item...,
        parameter<Parameters>::unpack(words + std::integral_constant<std::size_t, starts[I]>::value,
                                      local_memory)...);
  }
};

template <class... Parameters>
struct shape_for {
  using type = kernel_shape<launch_form::single_task, 0, Parameters...>;
};
template <int N, class... Parameters>
struct shape_for<sycl::id<N>, Parameters...> {
  using type = kernel_shape<launch_form::range, N, Parameters...>;
};
template <int N, class... Parameters>
struct shape_for<sycl::nd_item<N>, Parameters...> {
  using type = kernel_shape<launch_form::nd_range, N, Parameters...>;
};

template <class... P>
typename shape_for<std::remove_cvref_t<P>...>::type shape_of(void (*)(P...));
template <class Functor, class... P>
typename shape_for<std::remove_cvref_t<P>...>::type shape_of(void (Functor::*)(P...) const);
template <class Functor>
auto shape_of(const Functor&) -> decltype(shape_of(&Functor::operator()));

template <auto Function>
struct value_body {
  static constexpr auto get() { return Function; }
};

template <class Functor>
struct type_body {
  static constexpr Functor get() { return Functor{}; }
};

// One spelling, body_of<NAME>(), serves a function, a constexpr object and a functor's type.
template <auto Function>
value_body<Function> body_of();
template <class Functor>
type_body<Functor> body_of();

template <class Body>
using shape_t = decltype(shape_of(Body::get()));

}  // namespace safe_numbers::detail
