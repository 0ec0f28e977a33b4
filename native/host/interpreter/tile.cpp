#include "tile.hpp"

#include <algorithm>

namespace safe_sycl::host {
namespace {

std::uint64_t find_changes(const std::int64_t* values, std::size_t rows) {
  std::uint64_t changes = 0;
  for (std::size_t i = 0; i < rows; ++i) changes |= sign_changes(values[i]);
  return changes;
}

struct Narrowed {
  std::uint64_t changes;
  std::uint64_t lost;
};

template <class T>
Narrowed copy_as_small(const T* __restrict values, std::size_t rows,
                       std::int64_t* __restrict small) {
  std::uint64_t changes = 0;
  std::uint64_t lost = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an i8 is a number here.
    const auto x = static_cast<std::int64_t>(values[i]);
    small[i] = x;
    changes |= sign_changes(x);
    const auto sign = static_cast<std::uint64_t>(x >> 63);
    if constexpr (is_wide<T>) lost |= values[i].upper() ^ sign;
    if constexpr (sizeof(T) >= 8 && !is_signed<T>) lost |= sign;
  }
  return {changes, lost};
}

template <class T>
void copy_from_small(const std::int64_t* __restrict small, std::size_t rows, T* __restrict values) {
  for (std::size_t i = 0; i < rows; ++i) values[i] = static_cast<T>(small[i]);
}

void merge_statuses(const Status* earlier, const Status* later, std::size_t rows, Status* merged) {
  for (std::size_t i = 0; i < rows; ++i) {
    const Status first = earlier[i];
    const Status second = later[i];
    merged[i] = first >= first_failure || first > second ? first : second;
  }
}

void mark_rows(const std::uint8_t* __restrict flags, std::uint8_t which, Status status,
               std::size_t rows, Status* __restrict marks) {
  for (std::size_t i = 0; i < rows; ++i) {
    const Status before = marks[i];
    marks[i] = both(before == present, (flags[i] & which) != 0) ? status : before;
  }
}

Status worst_kept(const Status* status, const std::uint8_t* kept, std::size_t rows) {
  Status worst = present;
  for (std::size_t i = 0; i < rows; ++i) {
    worst = std::max(worst, static_cast<Status>(kept == nullptr ? status[i] : status[i] * kept[i]));
  }
  return worst;
}

// Gives 1 for each row that is kept, true and present, and returns how many there are. With
// `HasKept`, `result` starts with the rows that were kept before.
template <bool HasKept, bool HasCondition, bool HasStatus>
std::size_t select_rows(const std::uint8_t* __restrict condition, const Status* __restrict status,
                        std::size_t rows, std::uint8_t* __restrict result) {
  std::uint16_t count = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    std::uint8_t flag = HasKept ? result[i] : 1;
    if constexpr (HasCondition) flag &= condition[i] != 0 ? 1 : 0;
    if constexpr (HasStatus) flag &= status[i] == present ? 1 : 0;
    result[i] = flag;
    count = static_cast<std::uint16_t>(count + flag);
  }
  return count;
}

template <bool HasCondition, bool HasStatus>
std::size_t select_from(const std::uint8_t* kept, const std::uint8_t* condition,
                        const Status* status, std::size_t rows, std::uint8_t* result) {
  if (kept != nullptr && kept != result) std::copy_n(kept, rows, result);
  const auto loop = kept != nullptr ? vectorised<select_rows<true, HasCondition, HasStatus>>
                                    : vectorised<select_rows<false, HasCondition, HasStatus>>;
  return loop(condition, status, rows, result);
}

std::size_t add_flags(const std::uint8_t* flags, std::size_t rows) {
  std::uint16_t count = 0;
  for (std::size_t i = 0; i < rows; ++i) count = static_cast<std::uint16_t>(count + flags[i]);
  return count;
}

}  // namespace

std::size_t count_flags(const std::uint8_t* flags, std::size_t rows) {
  return vectorised<add_flags>(flags, rows);
}

const void* Tile::widen(Node& of) const {
  with_size(bytes_of(of.type()), [&]<class T>(T /*size*/) {
    vectorised<copy_from_small<T>>(of.value.small, rows_of(of), of.buffer<T>());
  });
  return of.value.data = of.data_buffer;
}

const std::int64_t* Tile::narrow(Node& of) const {
  Value& value = of.value;
  if (of.type() == Type::i64) return value.small = static_cast<const std::int64_t*>(value.data);
  const Narrowed found = with_type(of.type(), [&]<class T>(T /*type*/) -> Narrowed {
    if constexpr (raw_integer<T>) {
      // The values of a column are mostly of one size, so its first spares a pass that would fail.
      if (sizeof(T) >= 8 && copy_as_small(values<T>(of), 1, of.small_buffer).lost != 0)
        return {0, 1};
      return vectorised<copy_as_small<T>>(values<T>(of), rows_of(of), of.small_buffer);
    }
    return {0, 1};
  });
  value.too_wide = found.lost != 0;
  value.bits = bits_from(found.changes);
  value.measured = true;
  return value.small = value.too_wide ? nullptr : of.small_buffer;
}

int Tile::measure(Node& of) const {
  if (!of.value.measured) {
    of.value.bits = bits_from(vectorised<find_changes>(of.value.small, rows_of(of)));
    of.value.measured = true;
  }
  return of.value.bits;
}

const Status* Tile::merge(Node& into, const Status* earlier, const Status* later) const {
  if (earlier == nullptr) return later;
  vectorised<merge_statuses>(earlier, later, rows, into.status_buffer);
  return into.status_buffer;
}

void Tile::mark(Node& in, std::uint8_t which, Status status) const {
  if (in.value.status == nullptr) {
    std::fill_n(in.status_buffer, rows, present);
  } else if (in.value.status != in.status_buffer) {
    std::copy_n(in.value.status, rows, in.status_buffer);
  }
  vectorised<mark_rows>(flags, which, status, rows, in.status_buffer);
  in.value.status = in.status_buffer;
}

void Tile::raise_any(const Node& sink, const Status* status) {
  if (vectorised<worst_kept>(status, kept, rows) < first_failure) return;
  if (kept == nullptr) std::fill_n(kept_buffer, rows, 1);
  kept = kept_buffer;
  for (std::size_t i = 0; i < rows; ++i) {
    if (status[i] < first_failure || kept_buffer[i] == 0) continue;
    raised.push_back({i, status[i], sink.failure});
    kept_buffer[i] = 0;
    --kept_rows;
  }
}

void Tile::keep(const std::uint8_t* condition, const Status* status) {
  const auto select = status != nullptr ? select_from<true, true> : select_from<true, false>;
  kept_rows = select(kept, condition, status, rows, kept_buffer);
  kept = kept_rows == rows ? nullptr : kept_buffer;
}

const std::uint8_t* Tile::counted(const Status* status) const {
  if (status == nullptr) return kept;
  select_from<false, true>(kept, nullptr, status, rows, flags);
  return flags;
}

}  // namespace safe_sycl::host
