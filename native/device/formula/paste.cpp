// Makes the PTX of one formula's kernel, by pasting its steps' precompiled functions into the gap
// in a pass. The only text that is written here moves words between registers.
#include <algorithm>
#include <string>
#include <utility>

#include "../../backends/fault.hpp"
#include "step_list.hpp"

namespace safe_sycl::device {
namespace {

using engine::Function;
using engine::StepKind;
using std::to_string;
namespace pasted = engine::pasted;

constexpr std::size_t value_words = engine::words_in_value_for(true);
// These are parts of the mangled names of `pasted_step<Number, ...>` and `pasted_steps`.
constexpr std::string_view step_name = "pasted_stepILi";
constexpr std::string_view gap_name = "pasted_stepsEv";

std::size_t found(std::size_t at) {
  if (at != std::string::npos) return at;
  throw Fault(Fault::Code::pack, "the built-in kernel pasted_pass is not laid out as expected");
}

// The declaration or the definition of a function, or with no name some other line of a module.
struct Item {
  std::string_view name;
  std::string_view text;
};

std::vector<Item> items_of(std::string_view module) {
  std::vector<Item> items;
  while (!module.empty()) {
    Item& item = items.emplace_back();
    std::size_t end = found(module.find('\n'));
    if (module.starts_with(".func") || module.starts_with(".weak .func")) {
      const std::size_t name = found(module.find("_Z"));
      item.name = module.substr(name, found(module.find_first_of("(\n", name)) - name);
      end = found(module.find_first_of(";{", name));
      end = module[end] == ';' ? end + 1 : found(module.find("\n}\n", end)) + 2;
    }
    item.text = module.substr(0, end + 1);
    module.remove_prefix(item.text.size());
  }
  return items;
}

std::string_view body_of(const std::vector<Item>& items, Function function) {
  const std::string name = std::string(step_name) + to_string(number_of(function)) + 'E';
  const auto item = std::ranges::find_if(items, [&](const Item& x) {
    return x.name.find(name) != std::string_view::npos && x.text.ends_with("}\n");
  });
  const std::string_view text = item != items.end() ? item->text : "";
  const std::size_t start = found(text.find('{')) + 1;
  return text.substr(start, text.size() - 2 - start);
}

// Adds the functions that `module` mentions, and those that they do. The driver would compile any
// others too.
std::string with_functions(std::string module, const std::vector<Item>& items) {
  std::string mentioning = module;
  std::vector<bool> is_kept(items.size());
  for (std::size_t size = 0; std::exchange(size, mentioning.size()) != mentioning.size();) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (is_kept[i] || items[i].name.empty() ||
          mentioning.find(items[i].name) == std::string::npos)
        continue;
      is_kept[i] = true;
      mentioning += items[i].text;
    }
  }
  std::string functions;
  for (std::size_t i = 0; i < items.size(); ++i) {
    // None stays weak, since only a function that is the kernel's own keeps to its register limit.
    if (is_kept[i]) functions += items[i].text.substr(items[i].text.find(".func"));
  }
  return module.insert(module.rfind('\n', found(module.find(".entry "))) + 1, functions);
}

// Braces keep a body's registers and labels apart from those of its other copies.
std::string in_braces(std::string body) {
  for (std::size_t at = 0; (at = body.find("\tret;", at)) != std::string::npos;)
    body.replace(at, 5, "\tbra step_end;");
  return "{" + body + "step_end:\n}\n";
}

std::string word(std::size_t number) { return "%word" + to_string(number); }
std::string value(StepId id, std::size_t w) { return "%value" + to_string(id * value_words + w); }
std::string move(const std::string& to, const std::string& from) {
  return "mov.b64 " + to + ", " + from + ";\n";
}

// `first_word` is where the step's words lie among the kernel's `arguments`.
std::string pasted_step(StepId id, const ListedStep& listed, std::string_view body,
                        const std::string& arguments, std::size_t first_word) {
  const auto& [step, words, operands] = listed;
  std::string text;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    for (std::size_t w = 0; w < value_words && operands.at(k) != no_step; ++w)
      text += move(word(pasted::operands.at(k) + w), value(operands.at(k), w));
  }
  for (std::size_t w = 0; w < words; ++w) {
    text += "ld.param.b64 " + word(pasted::step + w) + ", [" + arguments + "+" +
            to_string(8 * (first_word + w)) + "];\n";
  }
  for (std::size_t w = words; w <= step.words.size(); ++w)
    text += move(word(pasted::step + w), to_string(w == step.words.size() ? step.shape : 0));
  text += in_braces(std::string(body));

  if (facts_of(step.function).kind != StepKind::sink) {
    for (std::size_t w = 0; w < value_words; ++w)
      text += move(value(id, w), word(pasted::result + w));
  } else if (step.function == Function::filter || step.function == Function::keep_range ||
             step.function == Function::keep_present) {
    // The lower half of the chunk's first word is its kept rows.
    text += "cvt.u32.u64 %kept, " + word(pasted::chunk) + ";\n";
    text += "setp.eq.u32 %none_kept, %kept, 0;\n@%none_kept bra steps_end;\n";
  }
  return text;
}

}  // namespace

std::string pasted_kernel(std::string_view source, const StepList& list) {
  const std::vector<Item> items = items_of(source);
  std::string module;
  for (const Item& item : items) module += item.name.empty() ? item.text : "";
  // The kernel's first parameter is the array of its arguments' words.
  const std::size_t entry = found(module.find(".entry "));
  const std::size_t size_at = found(module.find('[', entry)) + 1;
  const std::size_t name_at = module.rfind(' ', size_at) + 1;
  const std::string arguments = module.substr(name_at, size_at - 1 - name_at);
  std::size_t words = std::stoul(module.substr(size_at, 8)) / 8;

  // The sources go first, so that the driver is free to start all the loads together.
  std::string sources;
  std::string others;
  for (StepId id = 0; id < list.size(); ++id) {
    const Function function = list[id].step.function;
    (facts_of(function).kind == StepKind::source ? sources : others) +=
        pasted_step(id, list[id], body_of(items, function), arguments, words);
    words += list[id].words;
  }

  // From the last place to the first, so that each change leaves the others where they were.
  const std::size_t gap = found(module.rfind("call", found(module.find(gap_name, entry))));
  module.replace(gap, found(module.find(';', gap)) + 1 - gap, sources + others + "steps_end:");
  module.insert(found(module.find("\n{\n", entry)) + 3,
                ".reg .b64 %word<" + to_string(pasted::registers) + ">, %value<" +
                    to_string(list.size() * value_words + 1) +
                    ">;\n.reg .b32 %kept;\n.reg .pred %none_kept;\n");
  module.replace(size_at, module.find(']', size_at) - size_at, to_string(8 * words));
  return with_functions(std::move(module), items);
}

}  // namespace safe_sycl::device
