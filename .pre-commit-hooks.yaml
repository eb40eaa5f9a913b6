- id: kanzaki
  name: Kanzaki review
  description: Reviews the staged change against .kanzaki/rules.md.
  entry: kanzaki check --if-rules
  language: node
  pass_filenames: false
  always_run: true
