// The keys of a stream's earlier batches.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "first_rows.hpp"
#include "key_set.hpp"
#include "packing.hpp"

namespace safe_sycl::host {

class SeenKeys {
 public:
  explicit SeenKeys(std::span<const KeyColumn> keys);

  // Sets and finishes `first_rows`, and gives how many keys there have been in all.
  std::uint64_t add(std::span<const KeyColumn> keys, const Blocks& blocks, FirstRows& first_rows);

 private:
  bool make_room_for_small(std::span<const KeyColumn> keys, const Blocks& blocks);
  void add_small(const KeyColumn& key, const Blocks& blocks, FirstRows& first_rows);
  void unmark_small(const KeyColumn& key, const Blocks& blocks, FirstRows& first_rows) const;

  std::vector<engine::Type> types_;
  // While the key is one small u32, as the numbers of strings are, each value has a bit here. From
  // the first batch that does not suit this, keys go to `sets_`, and these bits are only read.
  List<std::uint64_t> small_;
  Packing packing_;
  std::vector<KeySet> sets_;
  std::uint64_t count_ = 0;
  // False after a batch that was cut short, so that no later one builds on a part of its keys.
  bool is_whole_ = true;
};

}  // namespace safe_sycl::host
