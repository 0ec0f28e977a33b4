#include "string_tasks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <optional>
#include <vector>

#include "numbering.hpp"
#include "string_order.hpp"
#include "utf8.hpp"

namespace safe_sycl::host {
namespace {

// The same values as FORMS in lib/execute/strings/numbering.ts.
enum class Form : std::uint8_t { wtf8, utf8, large_utf8, views };

constexpr std::size_t rows_in_a_share = std::size_t{1} << 16;

template <class Word>
Word element_of(std::string_view bytes, std::size_t index) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
  return word;
}

// Arrow's LargeUtf8, whose offsets have 64 bits.
struct LargeTexts {
  std::string_view bytes;
  std::string_view offsets;

  std::string_view operator[](std::size_t i) const {
    return text_between(bytes, element_of<std::uint64_t>(offsets, i),
                        element_of<std::uint64_t>(offsets, i + 1));
  }
};

// Arrow's Utf8View. A view has the length, and then either the string itself or where it lies.
struct ViewedTexts {
  static constexpr std::size_t view_bytes = 16;
  static constexpr std::size_t most_inline = 12;

  std::string_view views;
  std::vector<std::string_view> buffers;

  std::string_view operator[](std::size_t i) const {
    const std::string_view view(views.data() + i * view_bytes, view_bytes);
    const std::uint64_t length = element_of<std::uint32_t>(view, 0);
    if (length <= most_inline) return view.substr(4, length);
    const auto buffer = element_of<std::uint32_t>(view, 2);
    const auto start = element_of<std::uint32_t>(view, 3);
    return text_between(buffer < buffers.size() ? buffers[buffer] : "", start, start + length);
  }
};

using Locator = decltype(Unnumbered::locate);

template <class Source>
Locator locator(const Source& source) {
  return [source](std::size_t first, std::span<std::string_view> texts) {
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = source[first + i];
  };
}

// Reads the validity, if there is one. Whatever lies beneath a null is not looked at, and counts as
// the empty string.
template <class Source>
Locator locator(const Source& source, std::size_t count, Task& task) {
  if (task.count(1) == 0) return locator(source);
  const std::span<const std::uint8_t> validity = task.read<std::uint8_t>();
  const std::size_t start = task.count();
  Task::require(start + count <= 8 * validity.size(), "a validity is shorter than its rows");
  return [source, validity, start](std::size_t first, std::span<std::string_view> texts) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::size_t bit = start + first + i;
      texts[i] = (validity[bit / 8] >> bit % 8 & 1) != 0 ? source[first + i] : "";
    }
  };
}

Locator read_locator(Form form, std::size_t count, Task& task) {
  if (form == Form::large_utf8) {
    const LargeTexts texts{task.text(), task.text()};
    Task::require(count < texts.offsets.size() / 8, "a column of texts has too few offsets");
    return locator(texts, count, task);
  }
  if (form == Form::views) {
    ViewedTexts texts{task.text(), {}};
    for (std::size_t left = task.count(); left > 0; --left) texts.buffers.push_back(task.text());
    Task::require(count <= texts.views.size() / ViewedTexts::view_bytes, "there are too few views");
    return locator(texts, count, task);
  }
  const Texts texts = task.texts();
  Task::require(count <= texts.size(), "a column has too few texts");
  return locator(texts, count, task);
}

// Calls work(first, end) for shares of `count` rows.
template <class Work>
void for_each_share(const Task& task, std::size_t count, Work work) {
  task.for_each((count + rows_in_a_share - 1) / rows_in_a_share, [&](std::size_t share) {
    work(share * rows_in_a_share, std::min((share + 1) * rows_in_a_share, count));
  });
}

struct EndToEnd {
  Pages bounds;
  Pages bytes;

  void give_to(Task& task) {
    task.give(std::move(bounds));
    task.give(std::move(bytes));
  }
};

// Copies text_at(0) to text_at(count - 1), unless they have more than `most_bytes` together.
template <class TextAt>
std::optional<EndToEnd> end_to_end(const Task& task, std::size_t count, TextAt text_at,
                                   std::uint64_t most_bytes) {
  Pages bounds_memory((count + 1) * sizeof(std::uint32_t));
  auto* const bounds = bounds_memory.as<std::uint32_t>();
  std::uint64_t total = bounds[0] = 0;
  for (std::size_t i = 0; i < count; ++i) {
    total += text_at(i).size();
    bounds[i + 1] = static_cast<std::uint32_t>(total);
  }
  if (total > most_bytes) return std::nullopt;
  Pages bytes(total);
  for_each_share(task, count, [&](std::size_t first, std::size_t end) {
    // The texts may lie anywhere, so many are located before any is copied.
    std::array<std::string_view, 32> texts;
    for (; first < end; first += texts.size()) {
      const std::size_t some = std::min(texts.size(), end - first);
      for (std::size_t i = 0; i < some; ++i) {
        texts[i] = text_at(first + i);
        __builtin_prefetch(texts[i].data());
      }
      for (std::size_t i = 0, row = first; i < some; ++i, ++row) {
        texts[i].copy(bytes.as<char>() + bounds[row], bounds[row + 1] - bounds[row]);
      }
    }
  });
  return EndToEnd{std::move(bounds_memory), std::move(bytes)};
}

template <class TextAt>
void give_spelling(Task& task, std::size_t count, TextAt text_at) {
  auto copy = end_to_end(task, count, text_at, std::numeric_limits<std::uint32_t>::max());
  if (!copy) {
    throw Fault(Fault::Code::out_of_memory, "no room for 4 GiB of different strings in a result");
  }
  copy->give_to(task);
}

// Gives the strings in their order, and returns their numbers in that order.
List<std::uint32_t> give_in_order(Task& task, std::span<std::uint32_t> ranks) {
  const Numbering& strings = task.state<Numbering>();
  List<std::uint32_t> order = string_order(strings, task);
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  give_spelling(task, order.size(), [&](std::size_t rank) { return strings[order[rank]]; });
  return order;
}

// Replaces each element k by element k of the table, or by `otherwise` if there is none.
void replace_each(const Task& task, std::span<std::uint32_t> elements,
                  std::span<const std::uint32_t> table, std::uint32_t otherwise) {
  for_each_share(task, elements.size(), [=](std::size_t first, std::size_t end) {
    for (std::uint32_t& element : elements.subspan(first, end - first)) {
      const std::uint32_t k = element;
      element = k < table.size() ? table[k] : otherwise;
    }
  });
}

}  // namespace

void number_strings(Task& task) {
  const std::span<std::uint32_t> numbers = task.write<std::uint32_t>();
  const bool adds = task.count(1) != 0;
  std::vector<Unnumbered> parts;
  for (std::size_t left = task.count(); left > 0; --left) {
    const std::span<std::uint32_t> rest = numbers.subspan(task.count(numbers.size()));
    const std::span<std::uint32_t> rows = rest.first(task.count(rest.size()));
    const std::size_t count = task.count(rows.size());
    const auto form = static_cast<Form>(task.count(static_cast<std::size_t>(Form::views)));
    Unnumbered& part = parts.emplace_back();
    part.locate = read_locator(form, count, task);
    part.numbers = rows.first(count);
    part.is_wtf8 = form == Form::wtf8;
    std::ranges::fill(rows.subspan(count), 0);
  }
  task.state<Numbering>().number(parts, adds, task);
}

void number_repeated_strings(Task& task) {
  const std::span<std::uint32_t> numbers = task.write<std::uint32_t>();
  const bool adds = task.count(1) != 0;
  const Texts texts = task.texts();
  List<std::uint32_t> of_texts(texts.size());
  Unnumbered part;
  part.locate = locator(texts);
  part.numbers = of_texts;
  part.is_wtf8 = true;
  task.state<Numbering>().number({&part, 1}, adds, task);
  replace_each(task, numbers, of_texts, Numbering::invalid);
}

void rank_strings(Task& task) {
  const Numbering& strings = task.state<Numbering>();
  const List<std::uint32_t> order =
      give_in_order(task, task.provide<std::uint32_t>(strings.size()));
  task.give(std::span(order));
}

void rank_rows(Task& task) {
  const std::span<std::uint32_t> numbers = task.write<std::uint32_t>();
  List<std::uint32_t> ranks(task.state<Numbering>().size());
  give_in_order(task, ranks);
  replace_each(task, numbers, ranks, static_cast<std::uint32_t>(ranks.size()));
}

void spell_strings(Task& task) {
  const Numbering& strings = task.state<Numbering>();
  const std::size_t first = std::min(task.count(), strings.size());
  const std::size_t count = std::min(task.count(), strings.size() - first);
  give_spelling(task, count, [&](std::size_t i) { return strings[first + i]; });
}

void write_utf8(Task& task) {
  const Texts texts = task.texts();
  const std::span<const std::uint32_t> numbers = task.read<std::uint32_t>();
  const auto text_of = [&](std::size_t row) {
    const std::uint32_t number = numbers[row];
    Task::require(number < texts.size(), "no string has that number");
    return texts[number];
  };
  auto copy = end_to_end(task, numbers.size(), text_of, std::numeric_limits<std::int32_t>::max());
  if (!copy) {
    throw Fault(Fault::Code::limit, "a Utf8 result cannot hold 2 GiB; use a stream of batches");
  }
  if (!is_utf8({copy->bytes.as<char>(), copy->bytes.size()})) {
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      if (!is_utf8(text_of(row))) return task.give(numbers.subspan(row, 1));
    }
  }
  copy->give_to(task);
}

}  // namespace safe_sycl::host
