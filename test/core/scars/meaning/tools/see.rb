# Prints a digest of each file's syntax tree and data section, or an empty line if Ruby rejects it.
require "digest"
require "ripper"

def without_positions(node)
  node.is_a?(Array) ? node.reject { |part| part in [Integer, Integer] }.map { |part| without_positions(part) } : node
end

ARGV.each do |path|
  source = File.binread(path).force_encoding("UTF-8")
  tree = Ripper.sexp(source)
  puts tree ? Digest::SHA1.hexdigest([without_positions(tree), source.b[/^__END__$.*/m]].inspect) : ""
end
