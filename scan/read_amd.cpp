// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "scan/readers.hpp"
#include "scan/scratch.hpp"

namespace atomicheck::detail::scan {
namespace {

void read_compressed_bundle(std::string_view bundle, Input& input) {
  const std::string path = write_temporary("bundle", bundle);
  const std::string code = scratch_folder() / "code";
  const std::string what = "compressed AMD code";
  Names ids;
  input.note_unread(what,
                    run_tool({"clang-offload-bundler", "--list", "--type=o", "--input=" + path},
                             [&](std::string_view id) {
                               if (contains(id, "amdgcn")) ids.emplace_back(id);
                             }));
  for (const std::string& id : ids) {
    const std::string cause = run_tool({"clang-offload-bundler", "--unbundle", "--type=o",
                                        "--input=" + path, "--targets=" + id, "--output=" + code},
                                       [](std::string_view) {});
    cause.empty() ? read_amd_code(code, std::string(after(id, "--")), input)
                  : input.note_unread(what, cause);
  }
}

}  // namespace

void read_amd_bundles(std::string_view section, Input& input) {
  for_each_code_object(section, [&](const std::string& target, std::string_view code) {
    target.empty() ? read_compressed_bundle(code, input)
                   : read_amd_code(write_temporary("code", code), target, input);
  });
}

void read_amd_code(const std::string& path, const std::string& target_with_features, Input& input) {
  const MappedFile file(path);
  if (!is_elf(file.bytes()))
    return input.note_unread(target_with_features + " code", "it is not machine code");
  const Elf elf(file.bytes());
  // A code object names its target in its notes.
  std::string_view name =
      target_with_features.empty() ? after(elf.section(".note"), "amdhsa--") : target_with_features;
  name = name.substr(0, name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-"));
  const Target target{Isa::amd, name.empty() ? "amdgpu" : std::string(name)};
  if (first_on_path({"llvm-objdump"}).empty())
    return input.note_unread(target.name + " code", "llvm-objdump is not on PATH");

  Collector& collector = input.collector(target);
  Function function(Isa::amd, target.name);
  std::string cause;
  const std::string failure =
      run_tool({"llvm-objdump", "--disassemble", path}, [&](std::string_view line) {
        if (line.ends_with(">:")) {
          collector.add(function);
          function.start(after(line.substr(0, line.size() - 2), "<"), leading_hex(line));
        } else if (line.starts_with('\t') && contains(line, "// ")) {
          if (starts_with_any(line, {"\t.long", "\t<unknown>"}))
            cause = "this llvm-objdump does not know all its instructions; use ROCm's";
          // From gfx11 on, a line may have two instructions that are issued together.
          const std::string_view both = up_to(line, "//");
          for (const std::string_view one : {up_to(both, "::"), after(both, "::")})
            function.add(leading_hex(after(line, "// ")), without_blanks(one));
        }
      });
  collector.add(function);
  input.note_unread(target.name + " code", failure.empty() ? cause : failure + "; use ROCm's");
  find_source_lines(path, elf, {"llvm-addr2line"}, collector);
}

}  // namespace atomicheck::detail::scan
