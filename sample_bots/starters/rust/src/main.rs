//! Talks to the referee, and calls `choose` in bot.rs for each decision. There is no need to edit this.

mod bot;

#[allow(clippy::all)]
mod pb {
    tonic::include_proto!("arena.protocol.v1");
}

use std::env;
use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Endpoint;

use pb::play_request::Kind;
use pb::referee_service_client::RefereeServiceClient;
use pb::{Answer, Frame, Hello, PlayRequest, Reply};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let (Ok(address), Ok(token)) = (env::var("ARENA_ADDRESS"), env::var("ARENA_TOKEN")) else {
        eprintln!("ARENA_ADDRESS and ARENA_TOKEN are not set: a referee starts a bot. Try: arena bot check .");
        return ExitCode::from(2);
    };
    if let Err(error) = play(&address, token).await {
        eprintln!("cannot play with the referee at {address}: {error:?}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

async fn play(address: &str, token: String) -> Result<(), Box<dyn Error>> {
    let url = if address.starts_with("unix:") {
        address.to_owned()
    } else {
        format!("http://{address}")
    };
    let channel = Endpoint::from_shared(url)?.connect().await?;

    let (sender, requests) = mpsc::unbounded_channel();
    let send = |kind| {
        // If sending fails, the next read says why.
        let _ = sender.send(PlayRequest { kind: Some(kind) });
    };
    send(Kind::Hello(Hello {
        protocol_version: 1,
        token,
        max_decisions: 1024,
        ..Hello::default()
    }));

    let mut referee = RefereeServiceClient::new(channel);
    let mut responses = referee.play(UnboundedReceiverStream::new(requests)).await?.into_inner();
    while let Some(response) = responses.message().await? {
        let frame = response.frame.unwrap_or_default();
        send(Kind::Reply(answer(frame)));
    }
    Ok(())
}

/// `frame.deal_results` and `frame.match_results` tell how deals and matches ended.
fn answer(frame: Frame) -> Reply {
    let time_limit = Duration::from_millis(frame.time_limit_ms.into());
    let stop = Instant::now() + time_limit / 10;
    let mut reply = Reply::default();
    for decision in frame.decisions {
        let view = decision.view.unwrap_or_default();
        let index = bot::choose(&view, decision.seed);
        #[allow(clippy::needless_update)] // the protocol may gain fields
        reply.answers.push(Answer {
            decision_id: decision.id,
            move_index: index as u32,
            ..Answer::default()
        });
        if Instant::now() > stop {
            break; // the decisions that are left are asked again
        }
    }
    reply
}
