- id: kanzaki
  name: Kanzaki review
  description: Reviews the staged change against .kanzaki/rules.md.
  entry: kanzaki check
  language: node
  pass_filenames: false
  always_run: true
