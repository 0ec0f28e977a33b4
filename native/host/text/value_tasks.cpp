#include "value_tasks.hpp"

#include <algorithm>

#include "value_reader.hpp"

namespace safe_sycl::host {

// One thread is enough, as JavaScript takes longer to gather a slice than this takes to read it.
void read_values(Task& task) {
  const ValueReader reader(task.read<double>());
  const Texts texts = task.texts();
  const auto forms = task.read<Form>();
  const auto words = task.read<std::int64_t>();
  const auto verdicts = task.write<Verdict>();
  const auto values = task.write<std::byte>();
  const std::size_t first_row = task.count();

  const std::size_t count = texts.size();
  const std::size_t width = reader.width();
  Task::require(count <= std::min({forms.size(), words.size(), verdicts.size()}) &&
                    (first_row + count) * width <= values.size(),
                "the arrays of the values are too short");
  reader.read(texts, forms.data(), words.data(), verdicts.data(),
              values.data() + first_row * width);
}

}  // namespace safe_sycl::host
