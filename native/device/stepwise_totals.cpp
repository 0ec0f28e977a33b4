// Launches the kernels of kernels/totals.hpp, and hands what they made to the host's totals.
#include <algorithm>
#include <bit>
#include <mutex>

#include "../engine/float_parts.hpp"
#include "stepwise.hpp"

namespace safe_sycl::device {
namespace {

struct Found {
  std::uint64_t groups = 1;
  Array leaders{};
  Array numbers{};
  std::vector<std::span<const std::uint64_t>> keys{};  // each word of them
};

Found find_groups(Workspace& space, const Computed& computed, const host::KeyLayout& layout) {
  const std::uint64_t rows = computed.rows;
  const Array words = space.filled(layout.words() * rows * word_bytes);
  for (const host::KeyLayout::Key& key : layout.keys()) {
    Call call = space.call("pack_key");
    call.array("program", computed.program).scalar("value", key.value).scalar("rows", rows);
    call.scalar("word", key.word).scalar("shift", key.shift).scalar("null_word", key.null_word);
    call.scalar("null_shift", key.nullable ? key.null_shift : -1)
        .array("words", words)
        .launch(rows, 1);
  }
  constexpr std::uint64_t number_bytes = sizeof(std::uint32_t);
  Found found{0, space.temporary(rows * number_bytes), space.temporary(rows * number_bytes)};
  const Array keys = space.temporary(words.bytes);
  const Array groups = space.filled(number_bytes);
  Call call = space.call("find_groups");
  call.array("kept", computed.kept).array("words", words).scalar("words_in_key", layout.words());
  call.scalar("seed", host::hash_seed())
      .array("table", space.filled(std::bit_ceil(2 * rows) * number_bytes));
  call.array("leaders", found.leaders).array("numbers", found.numbers).array("keys", keys);
  call.array("groups", groups).launch(rows, 1);
  const auto count = space.download<std::uint32_t>(groups);
  space.stream().wait();
  found.groups = count[0];
  for (std::size_t word = 0; word < layout.words(); ++word) {
    found.keys.emplace_back(space.download<std::uint64_t>(
        {keys.address + word * rows * word_bytes, found.groups * word_bytes}));
  }
  return found;
}

std::size_t words_in(const host::Totals::Source& source, bool grouped) {
  const std::size_t bytes = bytes_of(source.type);
  switch (source.kind) {
    case Partial::integer_sum:
      return divide_up(bytes, 4);
    case Partial::integer_dot:
      return divide_up(2 * bytes, 4);
    case Partial::float_total:
      return grouped ? 4 : float_digits;
    default:
      return divide_up(bytes, word_bytes);
  }
}

}  // namespace

void add_to_totals(Workspace& space, const Computed& computed, host::Carry& carry) {
  const std::lock_guard lock(carry.in_use);
  host::Totals& totals = carry.open_totals();
  const host::KeyLayout* const layout = totals.layout();
  const Found found = layout != nullptr ? find_groups(space, computed, *layout) : Found{};
  if (found.groups == 0) return;
  const std::uint64_t copies = std::clamp<std::uint64_t>(
      std::min<std::uint64_t>(computed.rows / 1024, 1024) / found.groups, 1, 256);
  const std::uint64_t width = found.groups * copies;

  std::vector<host::PartialTotals> partials;
  for (const host::Totals::Source& source : totals.sources()) {
    const std::size_t words = words_in(source, layout != nullptr);
    const Array made = space.filled(words * width * word_bytes);
    const bool compensated = source.kind == Partial::float_total && layout != nullptr;
    Call call = space.call(compensated ? "add_to_groups_f64" : "add_to_totals");
    call.array("program", computed.program).scalar("at", source.sink).scalar("kind", source.kind);
    call.array("kept", computed.kept)
        .array("leaders", found.leaders)
        .array("numbers", found.numbers);
    call.scalar("copies", copies).scalar("width", width).array("totals", made);
    call.scalar("second_pass", 0).launch(computed.rows, 1);
    if ((source.kind == Partial::min || source.kind == Partial::max) && words > 1)
      call.scalar("second_pass", 1).launch(computed.rows, 1);
    partials.push_back({space.download<std::uint64_t>(made).data(), words, width});
  }
  space.stream().wait();
  totals.absorb(width, partials, [&](std::uint64_t entry, std::uint64_t* key, std::size_t stride) {
    for (std::size_t word = 0; word < found.keys.size(); ++word)
      key[word * stride] = found.keys[word][entry / copies];
    return true;
  });
}

}  // namespace safe_sycl::device
