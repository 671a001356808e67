version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_ENUM
    - COMMENT_FIELD
    - COMMENT_RPC
    - COMMENT_SERVICE
breaking:
  use:
    - FILE
