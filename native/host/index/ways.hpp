// The three ways of finding the first row of each key. Each sets and finishes `first_rows`, and
// writes `numbers` unless that is empty.
#pragma once

#include <cstdint>
#include <span>

#include "first_rows.hpp"
#include "key_set.hpp"
#include "packing.hpp"

namespace safe_sycl::host {

struct IndexWork {
  std::span<const KeyColumn> keys;
  const Packing& packing;
  const Blocks& blocks;
  FirstRows& first_rows;
  std::span<std::uint32_t> numbers;
};

// ascending.cpp. It returns false, having set nothing, as soon as it finds a key out of order.
bool index_if_ascending(const IndexWork& work);

// direct.cpp, for packed keys of so few bits that each can have a place of its own.
void index_directly(const IndexWork& work);

// hashed.cpp. A stream gives the keys of its earlier batches in `seen`, a power of two of sets, and
// gets this batch's added. Otherwise `seen` is empty.
void index_by_hash(const IndexWork& work, std::span<KeySet> seen);

}  // namespace safe_sycl::host
