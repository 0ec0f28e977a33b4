// Every task, under the name that TaskName in lib/runtime/task.ts has for it.
#include <initializer_list>
#include <string_view>

#include "csv_tasks.hpp"
#include "string_tasks.hpp"
#include "task.hpp"
#include "value_tasks.hpp"

namespace safe_sycl::host {
namespace {

struct NamedTask {
  std::string_view name;
  void (*function)(Task&);
};

const std::initializer_list<NamedTask> tasks{
    // Strings.
    {"numberStrings", number_strings},
    {"numberRepeatedStrings", number_repeated_strings},
    {"rankStrings", rank_strings},
    {"rankRows", rank_rows},
    {"spellStrings", spell_strings},
    {"writeUtf8", write_utf8},

    // Values.
    {"readValues", read_values},

    // CSV.
    {"splitCsvLine", split_csv_line},
    {"readCsvBlock", read_csv_block},
};

}  // namespace

auto task_named(std::string_view name) -> void (*)(Task&) {
  for (const NamedTask& task : tasks) {
    if (task.name == name) return task.function;
  }
  throw Fault(Fault::Code::argument, "no such task");
}

}  // namespace safe_sycl::host
