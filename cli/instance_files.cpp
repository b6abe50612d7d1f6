#include "instance_files.hpp"

#include <nlohmann/json.hpp>

#include "files.hpp"
#include "hullproof/formats/table_writer.hpp"

namespace hullproof::cli {

void write_instances(const std::string& option, const std::string& folder,
                     const std::vector<SolvedInstance>& instances) {
  FolderContents contents;
  for (const SolvedInstance& instance : instances) {
    contents[instance.name + ".csv"] = csv_text(instance.points);
    contents[instance.name + ".json"] = instance.certificate.document().dump(0) + '\n';
  }
  write_folder(option, folder, contents);
}

}  // namespace hullproof::cli
