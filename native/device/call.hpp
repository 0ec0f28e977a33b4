// One launch of a built-in kernel. Arguments go by the names in the kernel's own declaration, so
// their order is stated there alone, and a name that either side lacks is a fault.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "../backends/devices.hpp"
#include "../engine/types.hpp"

namespace safe_sycl::device {

// Memory that the device can reach. An empty one stands for an array that is left out.
struct Array {
  std::byte* address = nullptr;
  std::uint64_t bytes = 0;
};

class Call {
 public:
  Call(const Kernel& kernel, const OpenDevice& device) : kernel_(kernel), device_(device) {}

  // A later argument of the same name replaces an earlier one.
  Call& array(std::string_view name, Array array);
  Call& local(std::string_view name, std::uint64_t length);
  Call& scalar(std::string_view name, engine::raw::u128 bits);

  template <class Enum>
    requires std::is_enum_v<Enum>
  Call& scalar(std::string_view name, Enum value) {
    return scalar(name, static_cast<std::uint64_t>(value));
  }

  // Words that follow all the named arguments.
  void append(std::span<const std::uint64_t> words) {
    appended_.insert(appended_.end(), words.begin(), words.end());
  }

  // For a kernel over a plain range, `group` is the least that is worth a core of its own.
  void launch(std::uint64_t items, std::uint64_t group) const;

  // Waits for the launch, and gives the failure that it recorded.
  [[nodiscard]] std::optional<device_error> failure() const;

 private:
  struct Given {
    std::string_view name;
    Parameter::Kind kind;
    Array array;
    engine::raw::u128 bits;
  };

  Call& give(const Given& given);
  [[noreturn]] void disagree(std::string_view about) const;

  const Kernel& kernel_;
  const OpenDevice& device_;
  std::vector<Given> given_;
  std::vector<std::uint64_t> appended_;
};

}  // namespace safe_sycl::device
