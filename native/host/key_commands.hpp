// The two commands that work on whole columns of keys, on any device: a sort and an index.
// engine/format.hpp says what each gives.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "../backends/region.hpp"
#include "../engine/format.hpp"
#include "../engine/types.hpp"

namespace safe_sycl {

namespace host {
class Carry;
}

// Where one key lies. Its values need not be aligned, and JavaScript may change them at any time.
struct KeyColumn {
  engine::Type type;
  bool descending;
  const std::byte* values;    // that of the first row
  const std::byte* validity;  // null if no row is null
  std::uint64_t first_bit;    // the first row's bit in `validity`, which is below 8
  bool values_on_device;
  bool validity_on_device;
};

// The records refer to the regions of the command's job, by index.
template <class Record>
struct KeyCommand {
  Record record;
  std::vector<engine::KeyRecord> keys{};
  // The built-in kernels that it needs on a device other than the host, by name.
  std::map<std::string, std::shared_ptr<const Kernel>> kernels{};

  [[nodiscard]] std::uint64_t rows() const { return static_cast<std::uint64_t>(record.rows); }
};

// Throws unless the rows are within the limit, and there are keys, of types that exist.
void check_keys(std::int64_t rows, std::span<const engine::KeyRecord> keys);

// Each `check` throws unless every array lies within its region, and every output is aligned and
// overlaps no other array. Nothing may run a command that has not passed it.
struct Sort : KeyCommand<engine::SortRecord> {
  void check(std::span<const Region> regions) const;
};

struct Index : KeyCommand<engine::IndexRecord> {
  std::shared_ptr<host::Carry> carry{};

  void check(std::span<const Region> regions) const;
  // Whether the last key, which is the `a` of `find`, has 128 bits.
  [[nodiscard]] bool is_wide() const { return engine::bytes_of(keys.back().type) == 16; }
};

std::vector<KeyColumn> key_columns(std::span<const engine::KeyRecord> keys,
                                   std::span<const Region> regions);

// All the elements of a region, or none if it is left out.
template <class T>
std::span<T> elements_of(std::int64_t region, std::span<const Region> regions) {
  if (region == engine::none) return {};
  const Region& memory = regions[static_cast<std::size_t>(region)];
  return {reinterpret_cast<T*>(memory.address()), memory.bytes / sizeof(T)};
}

}  // namespace safe_sycl
