- id: skillcat-lint
  name: skillcat lint
  description: Audits agent skills
  entry: skillcat lint
  language: node
  # A removed file or a renamed skill breaks skills that did not change.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
