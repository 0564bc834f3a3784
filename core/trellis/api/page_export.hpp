#pragma once

#include <trellis/model/model.hpp>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// The web page with the user's models. The page is built beforehand, by Vite. It has an empty JSON
/// element, the manifest, which this fills with what the page should offer.
class PageExport {
 public:
  std::string text;  ///< What the page opens with, if not its own example.
  /// For the page that is only a widget: the element's attributes.
  std::map<std::string, std::string> attributes;
  /// What goes with the page, by name: the models, and whatever the caller adds.
  std::map<std::string, std::string> files;

  /// The page opens with the first model. Throws if the name is taken, or if no browser could run
  /// the model.
  void add_model(const std::string& name, const std::shared_ptr<const Model>& model);

  /// A built page with its manifest, for a folder that has the files too.
  std::string fill(std::string page) const;
  /// The same, with the files inside it.
  std::string fill_with_files(std::string page) const;
  /// The script that gives the manifest to a widget in someone else's page.
  std::string script() const;

 private:
  std::string manifest(bool has_files) const;

  std::vector<std::string> models_;
};

/// What the page of an earlier export says of the files beside it.
class EarlierExport {
 public:
  /// `page` may be anything, and then vouches for no file.
  explicit EarlierExport(std::string_view page);

  bool exists() const { return exists_; }
  /// Whether this is the model as the export left it.
  bool has_model(const std::string& name, std::string_view bytes) const;

 private:
  bool exists_ = false;
  std::map<std::string, std::string> checksums_;  // Empty ones from the first release.
};

}  // namespace trellis
