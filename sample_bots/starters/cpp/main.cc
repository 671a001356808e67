// Talks to the referee, and calls `choose` in bot.cc for each decision. There is no need to edit this.
#include <grpcpp/grpcpp.h>

#include <chrono>
#include <cstdlib>
#include <iostream>

#include "arena/protocol/v1/referee.grpc.pb.h"
#include "bot.h"

// frame.deal_results() and frame.match_results() tell how deals and matches ended.
static pb::PlayRequest answer(const pb::Frame& frame) {
  const auto stop = std::chrono::steady_clock::now() + std::chrono::milliseconds(frame.time_limit_ms() / 10);
  pb::PlayRequest request;
  pb::Reply* reply = request.mutable_reply();
  for (const pb::Decision& decision : frame.decisions()) {
    pb::Answer* answer = reply->add_answers();
    answer->set_decision_id(decision.id());
    answer->set_move_index(choose(decision.view(), decision.seed()));
    if (std::chrono::steady_clock::now() > stop) break;  // the decisions that are left are asked again
  }
  return request;
}

int main() {
  const char* address = std::getenv("ARENA_ADDRESS");
  const char* token = std::getenv("ARENA_TOKEN");
  if (!address || !token) {
    std::cerr << "ARENA_ADDRESS and ARENA_TOKEN are not set: a referee starts a bot. Try: arena bot check .\n";
    return 2;
  }
  grpc::ChannelArguments options;
  options.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  auto channel = grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), options);
  auto referee = pb::RefereeService::NewStub(channel);
  grpc::ClientContext context;
  auto stream = referee->Play(&context);

  pb::PlayRequest greeting;
  greeting.mutable_hello()->set_protocol_version(1);
  greeting.mutable_hello()->set_token(token);
  greeting.mutable_hello()->set_max_decisions(1024);
  stream->Write(greeting);

  pb::PlayResponse response;
  while (stream->Read(&response)) {
    stream->Write(answer(response.frame()));
  }

  const grpc::Status status = stream->Finish();
  if (!status.ok()) std::cerr << "the referee ended the stream: " << status.error_message() << "\n";
  std::_Exit(status.ok() ? 0 : 1);  // gRPC's own shutdown can take seconds
}
