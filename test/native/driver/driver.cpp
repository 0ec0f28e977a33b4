// Usage: driver host|device|list TYPE
//
// Reads sections: a count of operations, a count of cases, the operations' names, then the cases,
// each as three operands in hexadecimal bits and a rounding mode. For each operation in turn it
// prints a line a case: the bits of the result, or the exception and its message.
//
// The macro TYPES lists the types to compile it for, as in -DTYPES=u8,f64.

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "../exception_name.hpp"
#include "operations.hpp"

namespace driver {

// An integer is sign-extended to 128 bits.
struct answer {
  uint128_t bits = 0;
  bool flagged = false;
  bool empty = false;
};

template <class T>
answer encode(T x) {
  if constexpr (requires { x.second; }) {
    return {encode(x.first).bits, x.second};
  } else if constexpr (requires { x.has_value(); }) {
    return x ? encode(*x) : answer{.empty = true};
  } else if constexpr (detail::safe_number<T>) {
    return encode(detail::raw_of(x));
  } else if constexpr (std::floating_point<T>) {
    return {std::bit_cast<detail::unsigned_t<T>>(x)};
  } else {
    return {static_cast<uint128_t>(x)};
  }
}

void print(answer result) {
  if (result.empty) return void(std::puts("empty"));
  const unsigned long long high = result.bits.high;
  const unsigned long long low = result.bits.low;
  if (high != 0) std::printf("%llx", high);
  std::printf(high != 0 ? "%016llx%s\n" : "%llx%s\n", low, result.flagged ? " flagged" : "");
}

// Without the place, which has tests of its own.
void print(const std::exception& error) {
  const char* const place_end = std::strstr(error.what(), ": ");
  std::printf("%s: %s\n", exception_name(error), place_end ? place_end + 2 : error.what());
}

template <class T>
T read() {
  std::string hex;
  std::cin >> hex;
  const std::size_t split = hex.size() > 16 ? hex.size() - 16 : 0;
  const std::uint64_t limbs[] = {std::stoull(hex.substr(split), nullptr, 16),
                                 split ? std::stoull(hex.substr(0, split), nullptr, 16) : 0};
  typename T::basis_type raw;
  std::memcpy(&raw, limbs, sizeof raw);
  return T{raw};
}

rounding read_mode() {
  int mode = 0;
  std::cin >> mode;
  return static_cast<rounding>(mode);
}

template <class T>
void run_on_host(int wanted, const std::vector<operands<T>>& cases) {
  int index = 0;
  answer (*chosen)(operands<T>) = nullptr;
  for_each_operation<T>([&]<class Operation>(const char*, Operation) {
    if (index++ == wanted) chosen = [](operands<T> given) { return encode(Operation{}(given)); };
  });
  for (const auto& given : cases) {
    try {
      print(chosen(given));
    } catch (const std::exception& error) {
      print(error);
    }
  }
}

#ifdef SAFE_NUMBERS_ENABLE_SYCL

template <class T>
struct any_operation;
template <class T>
struct to_double;

// A launch names only its lowest failure, so the next one starts just after that.
template <class T>
void run_on_device(int wanted, bool is_to_double, const std::vector<operands<T>>& cases) {
  static sycl::queue& queue = *new sycl::queue;
  device_error_context errors{queue};
  auto* const input = sycl::malloc_shared<operands<T>>(cases.size(), queue);
  auto* const output = sycl::malloc_shared<answer>(cases.size(), queue);
  std::copy(cases.begin(), cases.end(), input);

  for (std::size_t start = 0; start < cases.size();) {
    const std::size_t count = std::min<std::size_t>(cases.size() - start, 16);
    const sycl::nd_range<1> shape{count, count};
    if (is_to_double) {
      queue.parallel_for<to_double<T>>(shape, [=](sycl::nd_item<1> item) {
        const std::size_t i = start + item.get_global_id(0);
        output[i] = encode(numeric_cast<f64>(input[i].a));
      });
    } else {
      queue.parallel_for<any_operation<T>>(shape, [=](sycl::nd_item<1> item) {
        const std::size_t i = start + item.get_global_id(0);
        int index = 0;
        for_each_operation<T, false>([&](const char*, auto operation) {
          if (index++ == wanted) output[i] = encode(operation(input[i]));
        });
      });
    }
    try {
      errors.synchronize();
      for (const std::size_t end = start + count; start < end;) print(output[start++]);
    } catch (const std::exception& error) {
      std::size_t passed = 0;
      if (std::sscanf(error.what(), "Device error on thread %zu", &passed) != 1) throw;
      for (; passed > 0; --passed) print(output[start++]);
      print(error);
      ++start;
    }
  }
  sycl::free(input, queue);
  sycl::free(output, queue);
}

#endif

template <class T>
void run(const std::string& where) {
  std::vector<std::string> names;
  for_each_operation<T>([&](const char* name, auto) { names.push_back(name); });
  if (where == "list") {
    for (const auto& name : names) std::puts(name.c_str());
  }

  for (std::size_t operation_count, case_count; std::cin >> operation_count >> case_count;) {
    std::vector<std::string> wanted(operation_count);
    for (auto& name : wanted) std::cin >> name;
    std::vector<operands<T>> cases(case_count);
    for (auto& given : cases) given = {read<T>(), read<T>(), read<T>(), read_mode()};
    for (const auto& name : wanted) {
      const auto index = std::find(names.begin(), names.end(), name) - names.begin();
      if (where == "host") run_on_host(static_cast<int>(index), cases);
#ifdef SAFE_NUMBERS_ENABLE_SYCL
      if (where == "device") run_on_device(static_cast<int>(index), name == "to_f64", cases);
#endif
    }
  }
}

}  // namespace driver

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const auto offer = [&]<class T>(T) {
    if (arguments[2] == std::string(driver::type_name<T>.chars)) driver::run<T>(arguments[1]);
  };
  using namespace safe_numbers;
  [&]<class... T>(driver::type_list<T...>) { (offer(T{}), ...); }(driver::type_list<TYPES>{});
}
