// A radix sort from the first byte on. It reads each byte of a common prefix once for each string,
// where comparing strings would read it again in every comparison.
#include "string_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "../system/threads.hpp"
#include "utf8.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::size_t key_bytes = 7;
constexpr std::size_t least_for_radix = 64;
constexpr std::size_t least_shared = 8192;

struct Item {
  // Seven bytes of the string, and then how many it has from there on, or 8 if that is more.
  std::uint64_t key;
  std::uint32_t number;
};

// Items whose strings are alike before byte `depth`, which is where their keys start.
struct Range {
  std::span<Item> items;
  std::size_t depth;
};

std::uint64_t key_of(std::string_view text, std::size_t depth) {
  const std::size_t left = text.size() - depth;
  std::uint64_t bytes = 0;
  if (left >= sizeof bytes) {
    std::memcpy(&bytes, &text[depth], sizeof bytes);
  } else if (left != 0) {
    std::memcpy(&bytes, &text[depth], left);
  }
  return (__builtin_bswap64(bytes) & ~std::uint64_t{0xff}) | std::min(left, key_bytes + 1);
}

// UTF-8 sorts by code points, which puts an emoji after U+FFFD, while UTF-16 puts it before. Bytes
// sort as UTF-16 does once each half of a surrogate pair is spelt by itself.
List<char> with_pairs_split(std::string_view text) {
  List<char> split;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (static_cast<std::uint8_t>(text[at]) < 0xf0 || text.size() - at < 4) {
      split.push_back(text[at]);
      continue;
    }
    std::uint32_t point = text[at] & 0x07;
    for (int i = 0; i < 3; ++i) point = point << 6 | (text[++at] & 0x3f);
    for (const std::uint32_t half : {0xd7c0 + (point >> 10), 0xdc00 + (point & 0x3ff)}) {
      split.insert(split.end(), {'\xed', static_cast<char>(0x80 | (half >> 6 & 0x3f)),
                                 static_cast<char>(0x80 | (half & 0x3f))});
    }
  }
  return split;
}

bool has_pair(std::string_view text) {
  return !is_ascii(text) && std::ranges::any_of(text, [](char byte) {
    return static_cast<std::uint8_t>(byte) >= 0xf0;
  });
}

class Sorter {
 public:
  Sorter(const Numbering& strings, const Task& task)
      : task_(task), texts_(strings.size()), items_(strings.size()), spare_(strings.size()) {
    for (std::size_t number = 0; number < strings.size(); ++number) {
      std::string_view text = strings[number];
      if (has_pair(text)) {
        const List<char>& split = respelt_.emplace_back(with_pairs_split(text));
        text = {split.data(), split.size()};
      }
      texts_[number] = text;
      items_[number] = {key_of(text, 0), static_cast<std::uint32_t>(number)};
    }
  }

  List<std::uint32_t> order() {
    // Long ranges are divided here, until there are enough to share among the threads.
    const std::size_t longest = std::max(items_.size() / (4 * thread_limit()), least_shared);
    const std::vector<Range> shares = divide_down_to(longest, {items_, 0});
    task_.for_each(shares.size(), [&](std::size_t i) { divide_down_to(1, shares[i]); });
    List<std::uint32_t> numbers(items_.size());
    std::ranges::transform(items_, numbers.begin(), &Item::number);
    return numbers;
  }

 private:
  // Gives the ranges that are left to sort, none of which has more than `longest` items.
  std::vector<Range> divide_down_to(std::size_t longest, Range whole) {
    std::vector<Range> pending{whole};
    std::vector<Range> left;
    while (!pending.empty() && !task_.is_cancelled()) {
      const Range range = pending.back();
      pending.pop_back();
      if (range.items.size() > longest) {
        divide(range, pending);
      } else {
        left.push_back(range);
      }
    }
    return left;
  }

  // Sorts by the first bits in which the keys differ, and adds the ranges that are still tied.
  void divide(Range range, std::vector<Range>& tied) {
    const auto [items, depth] = range;
    std::uint64_t differing = 0;
    for (const Item& item : items) differing |= item.key ^ items[0].key;
    if (differing == 0) {
      if ((items[0].key & 0xff) <= key_bytes) return;
      for (Item& item : items) item.key = key_of(texts_[item.number], depth + key_bytes);
      return tied.push_back({items, depth + key_bytes});
    }
    int shift = 0;
    if (items.size() < least_for_radix) {
      std::ranges::sort(items, {}, &Item::key);
    } else {
      shift = std::max(56 - std::countl_zero(differing), 0);
      sort_by_byte(items, shift);
    }
    for (std::size_t start = 0, end = 1; start < items.size(); start = end++) {
      while (end < items.size() && items[end].key >> shift == items[start].key >> shift) ++end;
      if (end - start > 1) tied.push_back({items.subspan(start, end - start), depth});
    }
  }

  void sort_by_byte(std::span<Item> items, int shift) {
    std::array<std::uint32_t, 257> next{};
    for (const Item& item : items) ++next[(item.key >> shift & 0xff) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    Item* const spare = spare_.data() + (items.data() - items_.data());
    for (const Item& item : items) spare[next[item.key >> shift & 0xff]++] = item;
    std::copy_n(spare, items.size(), items.begin());
  }

  const Task& task_;
  List<std::string_view> texts_;  // by number
  List<List<char>> respelt_;
  List<Item> items_;
  List<Item> spare_;
};

}  // namespace

List<std::uint32_t> string_order(const Numbering& strings, const Task& task) {
  return Sorter(strings, task).order();
}

}  // namespace safe_sycl::host
