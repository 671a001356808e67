// Talks to the referee, and calls choose in bot.go for each decision. There is no need to edit this.
package main

import (
	"context"
	"io"
	"log"
	"os"
	"time"

	"bot/pb"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

func main() {
	address, token := os.Getenv("ARENA_ADDRESS"), os.Getenv("ARENA_TOKEN")
	if address == "" || token == "" {
		log.Fatal("ARENA_ADDRESS and ARENA_TOKEN are not set: a referee starts a bot. Try: arena bot check .")
	}
	plaintext := grpc.WithTransportCredentials(insecure.NewCredentials())
	connection, err := grpc.NewClient(address, plaintext, grpc.WithNoProxy())
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()
	stream, err := pb.NewRefereeServiceClient(connection).Play(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	// If Send fails, the next Recv says why.
	hello := &pb.Hello{ProtocolVersion: 1, Token: token, MaxDecisions: 1024}
	_ = stream.Send(&pb.PlayRequest{Kind: &pb.PlayRequest_Hello{Hello: hello}})
	for {
		response, err := stream.Recv()
		if err == io.EOF {
			return
		} else if err != nil {
			log.Fatalf("the referee ended the stream: %v", err)
		}
		reply := answer(response.Frame)
		_ = stream.Send(&pb.PlayRequest{Kind: &pb.PlayRequest_Reply{Reply: reply}})
	}
}

// frame.DealResults and frame.MatchResults tell how deals and matches ended.
func answer(frame *pb.Frame) *pb.Reply {
	stop := time.Now().Add(time.Duration(frame.TimeLimitMs) * time.Millisecond / 10)
	reply := &pb.Reply{}
	for _, decision := range frame.Decisions {
		index := choose(decision.View, decision.Seed)
		reply.Answers = append(reply.Answers, &pb.Answer{DecisionId: decision.Id, MoveIndex: uint32(index)})
		if time.Now().After(stop) {
			break // the decisions that are left are asked again
		}
	}
	return reply
}
