// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// SASS is what runs. PTX is read only for an architecture that has none.

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "atomicheck/support/source_lines.hpp"
#include "scan/readers.hpp"
#include "scan/scratch.hpp"

namespace atomicheck::detail::scan {
namespace {

using Sites = std::vector<Collector::Site*>;

// Such as "        /*01f0*/  ATOM.E.CAS.64 P0, R16, [R2], R4, R6 ;". Nothing for any other line.
std::optional<std::uint64_t> sass_address(std::string_view line) {
  line = without_blanks(line);
  if (!line.starts_with("/*") || line.starts_with("/* ") || !contains(line, ";"))
    return std::nullopt;
  return leading_hex(line.substr(2));
}

// Only nvdisasm prints lines: those of an instruction's inlined calls, from the innermost.
void find_sass_lines(const std::string& cubin, const Sites& sites) {
  if (sites.empty() || Elf(MappedFile(cubin).bytes()).section(".debug_line").empty()) return;
  std::map<std::pair<std::string_view, std::uint64_t>, Collector::Site*> wanted;
  for (Collector::Site* site : sites) wanted[{site->symbol, site->address}] = site;
  std::string symbol;
  std::string place;
  bool follows_instruction = true;
  run_tool(
      {"nvdisasm", "--print-code", "--print-line-info-inline", cubin}, [&](std::string_view line) {
        if (line.starts_with(".text.")) symbol = up_to(after(line, ".text."), ":");
        if (const std::string_view file = after(line, "//## File \""); !file.empty()) {
          if (std::exchange(follows_instruction, false)) place.clear();
          const std::string here =
              std::string(up_to(file, "\"")) + ':' + std::string(up_to(after(file, "line "), " "));
          if (place.empty() && is_users_line(here)) place = here;
        } else if (const auto address = sass_address(line)) {
          follows_instruction = true;
          if (const auto site = wanted.find({symbol, *address}); site != wanted.end())
            site->second->line = place;
        }
      });
}

std::string read_cubin(const std::string& cubin, Input& input) {
  Collector* collector = nullptr;
  std::optional<Function> function;
  const auto finish_function = [&] {
    if (function) collector->add(*function);
  };
  std::string cause = run_tool({"cuobjdump", "--dump-sass", cubin}, [&](std::string_view line) {
    if (const auto address = sass_address(line); address && function) {
      function->add(*address, without_blanks(up_to(after(line, "*/"), ";")));
    } else if (const std::string target(after(line, "code for ")); !target.empty()) {
      collector = &input.collector({Isa::sass, target});
      function.emplace(Isa::sass, target);
    } else if (const std::string_view symbol = after(line, "Function : ");
               !symbol.empty() && function) {
      finish_function();
      function->start(symbol, 0);
    }
  });
  finish_function();
  if (collector != nullptr) find_sass_lines(cubin, collector->take_new_sites());
  return cause;
}

// An instruction's address is its number in the module.
class PtxModule {
 public:
  explicit PtxModule(Input& input) : input_(input) {}

  void read(std::string_view line) {
    line = without_blanks(up_to(line, "//"));
    if (line.starts_with(".target "))
      return start_module(std::string(up_to(after(line, "sm_"), ",")));
    if (collector_ == nullptr || line.empty()) return;
    if (line.starts_with(".file")) {
      files_[std::string(up_to(without_blanks(after(line, ".file")), " "))] =
          up_to(after(line, "\""), "\"");
    } else if (line.starts_with(".loc") && !line.starts_with(".local")) {
      read_location(without_blanks(after(line, ".loc")));
    } else if (line.starts_with('.') && contains_any(line, {".entry ", ".func "})) {
      collector_->add(*function_);
      function_->start(up_to(line.substr(line.find_last_of(" )") + 1), "("), 0);
    } else if (line.starts_with("_Z") && line.ends_with(',')) {
      collector_->note_call(up_to(line, ","));
    } else {
      read_statements(line);
    }
  }

  void start_module(const std::string& architecture) {
    if (collector_ != nullptr) finish_module();
    collector_ = nullptr;
    if (architecture.empty() || input_.has_read({Isa::sass, "sm_" + architecture})) return;
    collector_ = &input_.collector({Isa::ptx, "compute_" + architecture});
    function_.emplace(Isa::ptx, architecture);
  }

 private:
  // Inline PTX puts several on a line, and braces around them.
  void read_statements(std::string_view line) {
    for (; !line.empty(); line = without_blanks(after(line, ";"))) {
      while (starts_with_any(line, {"{", "}"})) line = without_blanks(line.substr(1));
      if (line.starts_with('.') || (!contains(line, ";") && !line.ends_with(':'))) continue;
      const std::size_t candidates = function_->candidates().size();
      function_->add(++instructions_, up_to(line, ";"));
      if (function_->candidates().size() > candidates) stacks_[instructions_] = stack_;
    }
  }

  // "FILE LINE COLUMN, function_name …, inlined_at FILE LINE COLUMN". A caller's came earlier.
  void read_location(std::string_view text) {
    const std::string caller(after(text, "inlined_at "));
    stack_ = caller.empty() ? Names() : known_stacks_[caller];
    stack_.emplace_back(up_to(text, ","));
    known_stacks_[stack_.back()] = stack_;
  }

  void finish_module() {
    collector_->add(*function_);
    for (Collector::Site* site : collector_->take_new_sites()) {
      for (const std::string& location : stacks_[site->address]) {
        const std::string place = files_[std::string(up_to(location, " "))] + ':' +
                                  std::string(up_to(after(location, " "), " "));
        if (is_users_line(place)) site->line = place;
      }
    }
    files_.clear();
    stacks_.clear();
    known_stacks_.clear();
    stack_.clear();
  }

  Input& input_;
  Collector* collector_ = nullptr;
  std::optional<Function> function_;
  std::uint64_t instructions_ = 0;
  std::map<std::string, std::string> files_;
  Names stack_;  // of inlined calls, from the outermost
  std::map<std::string, Names> known_stacks_;
  std::map<std::uint64_t, Names> stacks_;  // of the instructions that may be atomic
};

}  // namespace

void read_cuda_code(const std::string& path, Input& input) {
  if (first_on_path({"cuobjdump"}).empty())
    return input.note_unread("CUDA code", "cuobjdump is not on PATH");
  const bool is_cubin = Elf(MappedFile(path).bytes()).machine() == EM_CUDA;
  std::set<std::string> files;
  if (is_cubin) {
    files.insert(path);
  } else {
    const std::filesystem::path cubins = scratch_folder() / "cubins";
    std::filesystem::remove_all(cubins);
    std::filesystem::create_directory(cubins);
    input.note_unread("CUDA code", run_tool(
                                       {"cuobjdump", "--extract-elf", "all", path},
                                       [](std::string_view) {}, cubins));
    for (const auto& entry : std::filesystem::directory_iterator(cubins))
      files.insert(entry.path());
  }
  const bool has_nvdisasm = !first_on_path({"nvdisasm"}).empty();
  for (const std::string& cubin : files)
    input.note_unread("SASS", has_nvdisasm ? read_cubin(cubin, input) : "nvdisasm is not on PATH");
  if (is_cubin) return;
  PtxModule module(input);
  input.note_unread("PTX", run_tool({"cuobjdump", "--dump-ptx", path},
                                    [&](std::string_view line) { module.read(line); }));
  module.start_module("");
}

}  // namespace atomicheck::detail::scan
