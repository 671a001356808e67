"""The gRPC server and the clocks: plays matches between players."""
